import type { Context } from "../context.ts";
import { onTest, type Raised } from "../raised.ts";

export function noResult({ tests }: Context): Raised[] {
  const message = "It never reported: its process ended or was stopped first. Run its file alone to see why.";
  return tests
    .filter(({ evidence }) => evidence.outcome === "no-result")
    .map((test) => onTest(test, "no-result", "warn", message));
}
