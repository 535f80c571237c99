// A project too long for any view to fit on a screen: one file of 900 lines, some of which wrap, and 400 tests.
import { analyse } from "../../src/analyse/analyse.ts";
import { hashText } from "../../src/model/hash.ts";
import { pack } from "../../src/model/int-set.ts";
import type { Analysis } from "../../src/model/report.ts";
import { evidenceOf } from "../../src/model/union.ts";
import { outlineJavaScript } from "../../src/source/javascript/outline.ts";
import { mutant, part } from "./facts.ts";

export const LONG_FILE = "src/steps.ts";
const STEPS = 150;
const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** Function `n` starts on line 6n + 1. Its guard is never true. */
const TEXT = times(
  STEPS,
  (index) => `export function step${index}(input) {
  if (!input) throw new Error("no input for step ${index}");
  const label = "${"a line so long that it wraps, ".repeat(index % 3 === 0 ? 7 : 1)}";
  return label + input;
}

`,
).join("");

/** What `check` would add, had every line but the first 30 just been written. */
function changeOf(covered: number[]) {
  const lines = TEXT.trimEnd()
    .split("\n")
    .slice(30)
    .map((line) => `+${line}`);
  const edited = { path: LONG_FILE, status: "edited", role: "product", hash: hashText(TEXT) } as const;
  const diff = { base: "main", files: [{ ...edited, hunks: [{ before: 31, after: 31, lines }] }] };
  const change = {
    ...{ base: "main", fork: "abc", changedFiles: { tests: 0, code: 1 }, oldTests: 0 },
    ...{ gained: [], unchecked: [], renames: [], testAware: [], written: [], broken: [] },
  };
  const patch = { base: "main", files: [{ path: LONG_FILE, lines: pack(covered.filter((line) => line > 30)) }] };
  const verification = { breaches: [], softenings: [], missing: [], change, patch, diff };
  return part({ suite: "verify", origin: "input", files: [], verification });
}

/** Every test but the last 60, which are fake, runs its own function and `step70`, on lines 421 to 425. */
export function longProject({ isChange = false } = {}): Analysis {
  const file = outlineJavaScript(LONG_FILE, TEXT);
  const linesOf = (step: number): number[] => [2, 3, 4].map((offset) => step * 6 + offset);
  const covered = times(STEPS, linesOf).flat();
  Object.assign(file, { listed: true, covered: pack(covered) });
  for (const each of file.functions) each.executed = true;
  for (const each of file.branches) each.taken = each.key.endsWith(":1");
  const tests = times(400, (index) => {
    const steps = [70, index % STEPS];
    const touch = { file: 0, lines: pack(steps.flatMap(linesOf)), functions: pack(steps), branches: "" };
    return { file: `test/part${index % 4}.test.ts`, name: `case ${index}`, touches: index < 340 ? [touch] : [] };
  });
  const mutants = times(40, (step) => {
    const place = { file: LONG_FILE, function: `step${step}`, line: step * 6 + 4, endLine: step * 6 + 4 };
    const edit = { column: 9, endColumn: 22, original: "label + input", replacement: "label - input" };
    return mutant({ id: `m${step}`, ...place, ...edit, reachedBy: pack(times(30, (index) => index)) });
  });
  const parts = [part({ files: [file], tests, mutation: { mutants, unreliable: "" } })];
  if (isChange) parts.push(changeOf(covered));
  const patch = { base: "main", lines: new Map([[LONG_FILE, covered]]) };
  return analyse(evidenceOf(parts, { [hashText(TEXT)]: TEXT }), { patch });
}
