import { posix } from "node:path";
import { listSome } from "../../model/phrases.ts";
import type { Context, KnownFunction, Test } from "../context.ts";
import type { Rule } from "../rule.ts";
import { excused, flagged, type Ruling } from "../ruling.ts";
import { enteredForIt, executedProduct } from "./zero-over-zero.ts";

const stemOf = (path: string): string => posix.basename(path).split(".")[0] as string;

/** `testTotal` and `totalCopy` bear the name of `total`. A name of several words is known behind any other. */
function bearsName(own: string, { evidence }: KnownFunction): boolean {
  const plain = own.replace(/^(test|mock|fake|local|simulated?)_?|_?(Copy|Impl|Logic|Local)$/gi, "");
  return evidence.name
    .split(".")
    .some(
      (name) =>
        name === own ||
        name.toLowerCase() === plain.toLowerCase() ||
        (/[a-z][A-Z]/.test(name) && own.toLowerCase().endsWith(name.toLowerCase())),
    );
}

/** The product function that one of the test's own stands in for: near the test, and never entered by it. */
function originalOf(context: Context, test: Test, own: string): KnownFunction | undefined {
  const { functions, ownership } = context;
  const { file, evidence } = test;
  const entered = enteredForIt(context, test);
  if (entered.some((index) => bearsName(own, functions[index] as KnownFunction))) return undefined;
  const isNear = (path: string, index: number): boolean =>
    evidence.ownValues?.imports.includes(path) ||
    stemOf(path) === stemOf(file.path) ||
    ownership.ownersOfFunction[index]?.includes(file.path) === true;
  return functions.find((each, index) => bearsName(own, each) && isNear(each.file.path, index));
}

export function standIn(context: Context, test: Test): Ruling | undefined {
  const { ownValues, checks, contacts, expectedFailure } = test.evidence;
  if (!ownValues || checks.every(({ compares }) => compares !== "values")) return undefined;
  const borrows = contacts?.some((each) => each === "constructed" || each === "read-export" || each === "read-filled");
  if (!borrows && !executedProduct(context, test)) return undefined;
  const originals = ownValues.copies.flatMap((name) => originalOf(context, test, name) ?? []);
  if (originals.length < ownValues.copies.length) return undefined;
  if (expectedFailure) return excused("expected-failure", "It is expected to fail.");
  if (contacts?.includes("types")) return excused("types", "It tests types.");
  const [original] = originals;
  return flagged(
    original
      ? `It checks its own ${listSome(ownValues.copies)}, and never entered ${original.evidence.name} of ${original.file.path}. Call the real one, and delete the copy.`
      : "It uses the product, but every assertion examines only what the test made itself: its own data, or a mock that it called. Check what the product gives or does.",
  );
}

export const rule: Rule = {
  code: "stand-in",
  rank: 45,
  level: "warn",
  kind: "fake",
  strict: true,
  needsRevision: 2,
  waivable: true,
  configurable: true,
  title: "Checks a stand-in",
  seen: "It ran product code, but every assertion examines only what the test made itself.",
  advice: "Check what the product gives or does.",
  gist: "Each ran product code, but examines only its own data, its own mock or its own copy of the logic.",
  explanation: [
    "There are three kinds. The test asserts on a value that it built and that the product never received. It calls a mock itself, and asserts on the answer that it gave the mock, or on its own call. Or it checks a function or class of its own that has logic, bears the name of one in the source that it imports or is named for, and the real one is never entered.",
    "One assertion on anything else clears the test. So does any doubt: a value that shares a statement with the product, a package, a global or a fixture is taken to have met the product, and so is all that an assertion in a helper or a custom matcher sees.",
  ],
  judge: standIn,
};
