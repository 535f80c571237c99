import { readFileSync } from "node:fs";
import { join } from "node:path";
import { distPath } from "../../system/package-files.ts";

/**
 * A path for a probe's variables. An initialiser waits for the variables that it uses, and lets later ones pass, so ours
 * must be declared before the project's.
 */
export const firstFileIn = (folder: string): string => join(folder, "0.proofline.go");

/** A file of `probe/`, as a member of this package. */
export function probeText(name: string, clause: string): string {
  return readFileSync(distPath(`go/${name}`), "utf8").replace(/^package probe/m, () => `package ${clause}`);
}
