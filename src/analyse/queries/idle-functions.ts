import type { FunctionReport } from "../../model/report.ts";

/** One-line functions that nothing executed. Other code on such a line can still make it count as covered. */
export function idleOneLiners(functions: readonly FunctionReport[]): FunctionReport[] {
  return functions.filter(({ line, endLine, state }) => line === endLine && (state === "zero" || state === "not-run"));
}
