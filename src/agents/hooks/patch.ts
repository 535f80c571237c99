import type { FileCall } from "./events.ts";

const HEADER = /^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/gm;

/** The files that a patch for `apply_patch` changes, as it names them. A moved file counts under both names. */
export function patchedFiles(patch: string): FileCall[] {
  return [...patch.matchAll(HEADER)].map(([, action, path = ""]) => ({
    kind: action === "Delete File" ? "remove" : "write",
    path: path.trim(),
  }));
}
