import { unpack } from "../../model/int-set.ts";
import { listSome } from "../../model/phrases.ts";
import type { Context } from "../context.ts";
import { onTest, passingWhere, type Raised } from "../raised.ts";
import type { Rule } from "../rule.ts";

export function pseudoTested(context: Context): Raised[] {
  const { mutation } = context.facts;
  if (!mutation?.failedOnNone) return [];
  const suspects = new Set(unpack(mutation.failedOnNone));
  // Another shard or suite may have seen it kill, and a file whose mutants were refused proves nothing.
  for (const set of [mutation.unreliable, ...mutation.mutants.map(({ killedBy }) => killedBy)]) {
    for (const index of unpack(set)) suspects.delete(index);
  }
  const tests = passingWhere(context, ({ index, entered, file, evidence }) => {
    const excused = file.blind || evidence.expectedFailure || evidence.contacts?.includes("types");
    return suspects.has(index) && entered.length > 0 && !excused;
  });
  return tests.map((test) => {
    const names = listSome([...new Set(test.entered.map((index) => context.functions[index]?.evidence.name ?? ""))]);
    const message = `It entered ${names}, but passes with the body emptied and with every other mutant. Assert on the result, or on an effect of the call.`;
    return onTest(test, message);
  });
}

export const rule: Rule = {
  code: "pseudo-tested",
  rank: 60,
  level: "warn",
  strict: true,
  waivable: true,
  configurable: true,
  title: "Notices no bug",
  seen: "The test still passes with the function's body emptied.",
  advice: "Assert on the result, or on an effect of the call.",
  gist: "Each still passes with the bodies that it entered emptied. Check what the code gives or does.",
  explanation: [
    "`proofline mutate` raises it for a test that entered a function, passes with the body of each such function emptied, and fails on none of their other mutants.",
    "It is not raised for an expected failure, or for a test that is red or flaky without any mutant.",
  ],
  find: pseudoTested,
};
