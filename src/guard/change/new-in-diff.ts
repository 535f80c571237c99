// What `--strict --base REF` counts as new when there is no baseline to compare with.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Evidence } from "../../model/evidence.ts";
import { groupBy } from "../../model/lists.ts";
import { linesOf, linesOfTest } from "../../render/fingerprint.ts";
import { changedFiles, fileAt, mergeBase } from "../../system/git.ts";

/** Edits that do not make a test new: any around it, or those inside the file's other tests. */
type Ignoring = "surroundings" | "other-tests";
type IsNew = (line: number | undefined, ignoring?: Ignoring) => boolean;

/** Outside a test, only these are sure to leave the file's other tests as they were. */
const HARMLESS = /^\s*($|\/\/|\/?\*|#|--|(import|from)\s|(describe|suite)\(.*\{\s*$|[)}\];,]+\s*$)/;
const IMPORT = /^\s*(import|from)\s/;
const ONLY = /\.only\b|\bonly:/;

function withoutOnce(lines: readonly string[], others: readonly string[]): string[] {
  const left = groupBy(others, (line) => line.trim());
  return lines.filter((line) => left.get(line.trim())?.pop() === undefined);
}

/** An import that only gained names. Any other edit of one may swap the product for a fake. */
function isWidened(line: string, now: readonly string[]): boolean {
  const wordsOf = (text: string): string[] => text.split(/[\s,{};]+/).filter(Boolean);
  return now.some((each) => IMPORT.test(each) && wordsOf(line).every((word) => wordsOf(each).includes(word)));
}

/**
 * A test is old when its text is in the base as it is now, and nothing else changed that could gut it: no mock, hook,
 * helper or `describe.skip` was added or edited, and no line of another test or helper was taken out.
 */
export function newInFile(
  before: string,
  after: string,
  testLines: readonly number[],
  ends?: ReadonlyMap<number | undefined, number | undefined>,
): IsNew {
  const old = linesOf(before);
  const lines = linesOf(after);
  const flat = (some: readonly string[]): string => `\n${some.map((line) => line.trim()).join("\n")}\n`;
  const oldText = flat(old);
  const blocks = new Map(testLines.map((line) => [line, linesOfTest(lines, line, ends?.get(line))]));
  const added = [...blocks].filter(([, block]) => !oldText.includes(flat(block)));

  const outside = withoutOnce(
    withoutOnce(lines, old),
    added.flatMap(([, block]) => block),
  );
  const removed = withoutOnce(old, lines);
  const narrowed = added.some(([, block]) => block.some((line) => ONLY.test(line)));
  const swapped = removed.some((line) => IMPORT.test(line) && !isWidened(line, lines));
  const disturbs = (gone: string[]): boolean =>
    narrowed || swapped || [...outside, ...gone].some((line) => !HARMLESS.test(line));
  const oldSelves = added.flatMap(([, [first = ""]]) =>
    old.includes(first) ? linesOfTest(old, old.indexOf(first) + 1) : [],
  );
  const disturbed = {
    nothing: disturbs(removed),
    "other-tests": disturbs(withoutOnce(removed, oldSelves)),
    surroundings: false,
  };
  const fresh = new Set(added.map(([line]) => line));
  const waiver = (line: number): boolean => {
    const text = lines[line - 1] ?? "";
    const copies = (some: string[]): number => some.filter((each) => each.trim() === text.trim()).length;
    return copies(lines) > copies(old);
  };
  return (line, ignoring) => {
    if (line === undefined) return ignoring !== "surroundings";
    return blocks.has(line) ? disturbed[ignoring ?? "nothing"] || fresh.has(line) : waiver(line);
  };
}

export function newInDiff(
  root: string,
  ref: string,
  evidence: Evidence,
): (file: string, line?: number, ignoring?: Ignoring) => boolean {
  const changed = new Set(changedFiles(root, ref));
  const base = mergeBase(root, ref);
  const tests = groupBy(
    evidence.parts.flatMap((part) => part.tests),
    ({ file }) => file,
  );
  const known = new Map<string, IsNew>();
  function judge(file: string): IsNew {
    const before = fileAt(root, base, file);
    const lines = tests.get(file)?.flatMap(({ line }) => line ?? []) ?? [];
    const ends = new Map(tests.get(file)?.map(({ line, endLine }) => [line, endLine]));
    try {
      return before === undefined ? () => true : newInFile(before, readFileSync(join(root, file), "utf8"), lines, ends);
    } catch {
      // The evidence names a file that this checkout lacks, so nothing shows that it is old.
      return () => true;
    }
  }
  return (file, line, ignoring) => {
    if (!changed.has(file)) return false;
    if (!known.has(file)) known.set(file, judge(file));
    return (known.get(file) as IsNew)(line, ignoring);
  };
}
