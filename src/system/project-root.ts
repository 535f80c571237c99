import { realpathSync, statSync } from "node:fs";
import { UsageError } from "../model/errors.ts";

/** The real path, because runners and coverage tools report real paths. */
export function rootOf({ root = "." }: { root?: string }): string {
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`${root} is not a folder. Give --root the project's folder.`);
  }
  return realpathSync.native(root);
}
