import type { Context, Test } from "../context.ts";
import { onTest, passingWhere, type Raised } from "../raised.ts";
import type { Rule } from "../rule.ts";

function assertsNothing({ evidence }: Test): boolean {
  const { outcome, assertions, expectedFailure, contacts } = evidence;
  return outcome === "passed" && assertions === 0 && !expectedFailure && !contacts?.includes("types");
}

/** It relies on the product to throw. An owner file is held to more. */
export function isSmokeTest({ functions }: Context, test: Test): boolean {
  return !test.file.owner && assertsNothing(test) && test.entered.some((index) => functions[index]?.evidence.canThrow);
}

/** Where what it entered is not known, neither is whether it is a smoke test. */
function mayBeSmokeTest({ functions }: Context, { file, evidence, entered }: Test): boolean {
  if (file.owner) return false;
  if (file.blind || evidence.touches === null || evidence.contacts?.includes("ignored-code")) return true;
  return entered.some((index) => functions[index]?.evidence.canThrow !== false);
}

export function noAssertion(context: Context): Raised[] {
  const message =
    "It passed without executing an assertion. Add one that a wrong result would fail, and see that it is reached.";
  return passingWhere(context, (test) => assertsNothing(test) && !mayBeSmokeTest(context, test)).map((test) =>
    onTest(test, message),
  );
}

export const rule: Rule = {
  code: "no-assertion",
  rank: 30,
  level: "warn",
  strict: true,
  waivable: true,
  configurable: true,
  title: "Asserts nothing",
  seen: "A passing test executed no assertion.",
  advice: "Add an assertion that a wrong result would fail, and see that it is reached.",
  explanation: [
    "The test ran no matcher, no `assert` call, and no condition that guards a hand-written `throw`. Look for `expect(x)` with no matcher, a loop over an empty list, or a callback that is never called.",
    "It is not raised for an expected failure or a test of types alone. Outside owner files, a test that entered a function that can throw is listed as a smoke test instead.",
  ],
  find: noAssertion,
};
