import { join } from "node:path";
import type { Assignment } from "../../pool/protocol.ts";

/** All that a job is told. Its lease stays with the worker. */
export type Order = Pick<Assignment, "sha" | "folder" | "capSeconds" | "task">;

/** The working tree in which a project's dependencies are installed, for each fresh checkout to borrow. */
export function installedTree(cache: string): string {
  return join(cache, "tree");
}
