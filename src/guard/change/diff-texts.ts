// Has git compare two sets of texts, so that hunks and renames are those that a reviewer sees on the forge.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Hunk } from "../../model/diff.ts";
import { UsageError } from "../../model/errors.ts";
import { spawnGit } from "../../system/git.ts";
import { makeTemporaryFolder } from "../../system/temporary.ts";

/** A file's text on each side that has it. */
export interface Versions {
  before?: string;
  after?: string;
}

export interface TextDiff {
  /** The index of the texts that it starts from: another than its own, for a rename. */
  from: number;
  hunks: Hunk[];
}

/** These overrule any setting of the user's that would change the output. */
const DIFF = [
  ...["-c", "diff.suppressBlankEmpty=false", "-c", "core.autocrlf=false", "diff", "--no-index", "--text"],
  ...["--no-color", "--no-ext-diff", "--no-textconv", "--no-prefix", "--find-renames", "--unified=3"],
  ...["--inter-hunk-context=1", "--diff-algorithm=myers", "--indent-heuristic"],
];

function parseDiff(output: string): Map<number, TextDiff> {
  const diffs = new Map<number, TextDiff>();
  let hunks: Hunk[] = [];
  for (const line of output.split("\n")) {
    const file = /^diff --git [ab]\/(\d+) [ab]\/(\d+)$/.exec(line);
    const range = /^@@ -(\d+)(,0)?\S* \+(\d+)(,0)?\S* @@/.exec(line);
    if (file) {
      hunks = [];
      diffs.set(Number(file[2]), { from: Number(file[1]), hunks });
    } else if (range) {
      // Git numbers an empty range by the line before it.
      const before = Number(range[1]) + (range[2] ? 1 : 0);
      hunks.push({ before, after: Number(range[3]) + (range[4] ? 1 : 0), lines: [] });
    } else if (/^[-+ ]/.test(line)) hunks.at(-1)?.lines.push(line);
  }
  return diffs;
}

/** By index into `all`. Texts that are the same have no entry, and nor has the old name of a renamed file. */
export function diffTexts(all: readonly Versions[]): Map<number, TextDiff> {
  const folder = makeTemporaryFolder("diff");
  try {
    for (const side of ["a", "b"]) mkdirSync(join(folder, side));
    // Numbers stand for the names, which git would quote, and a file system might refuse.
    for (const [index, { before, after }] of all.entries()) {
      if (before !== undefined) writeFileSync(join(folder, "a", `${index}`), before);
      if (after !== undefined) writeFileSync(join(folder, "b", `${index}`), after);
    }
    const { status, stdout, stderr } = spawnGit(folder, [...DIFF, "a", "b"]);
    if (status !== 0 && status !== 1) throw new UsageError(`git could not compare the changed files: ${stderr}`);
    return parseDiff(stdout.toString());
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
