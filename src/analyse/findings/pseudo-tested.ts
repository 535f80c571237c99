import { unpack } from "../../model/int-set.ts";
import { listSome } from "../../model/phrases.ts";
import type { Context, Test } from "../context.ts";
import type { Rule } from "../rule.ts";
import { excused, flagged, notChecked, type Ruling } from "../ruling.ts";

const known = new WeakMap<Context, Set<number>>();

/** The tests that failed on no mutant, by their index. */
function suspectsIn(context: Context): Set<number> {
  const { failedOnNone = "", unreliable = "", mutants = [] } = context.facts.mutation ?? {};
  const suspects = new Set(unpack(failedOnNone));
  // Another shard or suite may have seen it kill, and a file whose mutants were refused proves nothing.
  for (const set of [unreliable, ...mutants.map(({ killedBy }) => killedBy)]) {
    for (const index of unpack(set)) suspects.delete(index);
  }
  known.set(context, suspects);
  return suspects;
}

export function pseudoTested(context: Context, { index, entered, file, evidence }: Test): Ruling | undefined {
  if (entered.length === 0 || !(known.get(context) ?? suspectsIn(context)).has(index)) return undefined;
  if (evidence.expectedFailure) return excused("expected-failure", "It is expected to fail.");
  if (evidence.contacts?.includes("types")) return excused("types", "It tests types.");
  if (file.blind) return notChecked("It may have run a source file that could not be measured.");
  const names = listSome([...new Set(entered.map((each) => context.functions[each]?.evidence.name ?? ""))]);
  return flagged(
    `It entered ${names}, but passes with the body emptied and with every other mutant. Assert on the result, or on an effect of the call.`,
  );
}

export const rule: Rule = {
  code: "pseudo-tested",
  rank: 60,
  level: "warn",
  kind: "fake",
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
  judge: pseudoTested,
};
