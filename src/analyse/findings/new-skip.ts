import type { Context } from "../context.ts";
import type { Novelty } from "../novelty.ts";
import { onTest, type Raised } from "../raised.ts";

export function newSkip({ tests }: Context, novelty: Novelty): Raised[] {
  const message = "It is newly skipped, which --strict does not allow. Make it run and pass.";
  return tests
    .filter((test) => test.evidence.outcome === "skipped" && novelty.skip(test))
    .map((test) => onTest(test, "new-skip", "block", message));
}
