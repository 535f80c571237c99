// The changed lines, for the patch and its mutants. They must be those that the page's diff shows.
import type { ChangedFile } from "../../model/diff.ts";
import { addedLines } from "../../render/change-diff.ts";
import { changedLines, untrackedFiles } from "../../system/git.ts";

/**
 * Git pairs no untracked file with the base's, so a move that is not wholly staged reads otherwise than it will once it is
 * committed. `files` were compared as a commit would hold them.
 */
export function readPatchLines(folder: string, base: string, files: readonly ChangedFile[]): Map<string, number[]> {
  const lines = changedLines(folder, base);
  const untracked = new Set(untrackedFiles(folder));
  if (!files.some(({ path, status }) => status !== "added" && untracked.has(path))) return lines;
  for (const file of files) if (!file.omitted) lines.set(file.path, [...addedLines(file)]);
  return new Map([...lines].filter(([, each]) => each.length > 0));
}
