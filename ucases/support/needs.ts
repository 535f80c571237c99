import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/**
 * For `test.skipIf(lacks(…))`. `npm test` on a bare machine skips what needs a system program and says so;
 * `.ci/run` installs them all and sets PROOFLINE_SKIP_NOTHING, which turns a missing one into a failure.
 */
export function lacks(what: string, found: unknown = onPath(what)): boolean {
  if (found) return false;
  if (process.env.PROOFLINE_SKIP_NOTHING) throw new Error(`${what} is missing, and this run may skip nothing.`);
  console.warn(`Skipping the tests that need ${what}; .ci/run installs it.`);
  return true;
}

export function onPath(...programs: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return programs.flatMap((program) => folders.map((folder) => join(folder, program))).find(existsSync);
}
