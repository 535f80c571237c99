import type { Context } from "../context.ts";
import type { Novelty } from "../novelty.ts";
import { onTest, type Raised } from "../raised.ts";
import type { Rule } from "../rule.ts";

export function newSkip({ tests }: Context, novelty: Novelty | undefined): Raised[] {
  const message = "It is newly skipped, which --strict does not allow. Make it run and pass.";
  return tests
    .filter((test) => test.evidence.outcome === "skipped" && novelty?.skip(test))
    .map((test) => onTest(test, message));
}

export const rule: Rule = {
  code: "new-skip",
  rank: 150,
  level: "block",
  waivable: false,
  configurable: false,
  title: "Newly skipped",
  seen: "Under --strict, a test is skipped that was not before.",
  advice: "Make it run and pass.",
  explanation: [
    "It is raised only under `--strict`, for `skip` and `todo` alike. New means absent from `--baseline`, or without one, touched since `--base`. With neither, every skip is new. `check` and `verify` also run the base's version of the file, and a test that is skipped there too is not new.",
  ],
  find: newSkip,
};
