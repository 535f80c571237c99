// A finished fold as Facts. A file may get several entries, such as its measurement and its outline; `combine` unites them.

import { uniteFile } from "../model/combine/files.ts";
import type { Facts } from "../model/evidence.ts";
import type { FileEvidence } from "../model/file-evidence.ts";
import { pack } from "../model/int-set.ts";
import { compareText } from "../model/lists.ts";
import type { TestEvidence, Touch } from "../model/test-evidence.ts";
import type { Fold, Trails } from "./fold.ts";
import { linesIn } from "./hits.ts";
import { type Mark, survivorOf } from "./marks.ts";
import { settle, type Tally, type Trail } from "./tally.ts";

/** Where a function or branch went. */
type Places = Map<Mark, { file: number; list: "functions" | "branches"; index: number }>;

export function emptyEntry(path: string, listed: boolean): FileEvidence {
  const sets = { lines: "", covered: "", loaded: "" };
  return { path, hash: null, listed, ...sets, functionsFrom: "input", functions: [], branches: [] };
}

function addEntries(files: FileEvidence[], path: string, tally: Tally, places: Places | undefined): void {
  if (!tally.listed) {
    files.push({ ...emptyEntry(path, false), lines: linesIn(tally.placeholder ?? tally.lines, "all") });
    return;
  }
  for (let layer = 0; layer < Math.max(1, tally.functions.length, tally.branches.length); layer++) {
    const entry = emptyEntry(path, true);
    const inOrder = (list: "functions" | "branches"): Mark[] => {
      const marks = (tally[list][layer] ?? []).sort((a, b) => a.line - b.line);
      if (places) for (const [index, each] of marks.entries()) places.set(each, { file: files.length, list, index });
      return marks;
    };
    entry.functions = inOrder("functions").map((each) => ({
      name: each.name,
      line: each.line,
      endLine: each.endLine || null,
      executed: each.hit,
    }));
    entry.branches = inOrder("branches").map(({ line, name, hit }) => ({ line, key: name, taken: hit }));
    if (layer === 0) {
      entry.lines = linesIn(tally.lines, "all");
      entry.covered = linesIn(tally.lines, "covered");
      if (tally.stamps) entry.stamps = Object.fromEntries(tally.stamps);
    }
    files.push(entry);
  }
  if (tally.rival) files.push({ ...emptyEntry(path, true), stamps: Object.fromEntries([tally.rival]) });
}

function touchesOf({ lines, marks }: Trail, first: number, places: Places): Touch[] {
  const entries = new Map([[first, { functions: [] as number[], branches: [] as number[] }]]);
  for (const each of marks) {
    const place = places.get(survivorOf(each));
    if (!place) continue;
    const entry = entries.get(place.file) ?? { functions: [], branches: [] };
    entry[place.list].push(place.index);
    entries.set(place.file, entry);
  }
  return [...entries].map(([file, { functions, branches }]) => ({
    file,
    lines: file === first ? lines : "",
    functions: pack(functions),
    branches: pack(branches),
  }));
}

function testsOf(fold: Fold, firsts: Map<string, number>, places: Places): Pick<Facts, "tests" | "scopes"> {
  const touchesIn = (trails: Trails): Touch[] =>
    [...trails]
      .flatMap(([path, trail]) => touchesOf(trail, firsts.get(path) as number, places))
      .sort((a, b) => a.file - b.file);
  const shared = [...new Set([...fold.tests.values()].flatMap(({ widened }) => widened))];
  const tests = [...fold.tests.values()].map(({ trails, widened, ...test }): TestEvidence => {
    const stated = Object.fromEntries(Object.entries(test).filter(([, value]) => value !== undefined)) as typeof test;
    const scopes = [...new Set(widened)].map((each) => shared.indexOf(each));
    return { ...stated, touches: trails && touchesIn(trails), scopes, assertions: null, checks: [], contacts: null };
  });
  return { tests, scopes: shared.map((trails) => ({ kind: "widened", touches: touchesIn(trails) })) };
}

/** Empties the fold's files as it goes, so that both are never in memory at once. */
export function factsOf(fold: Fold): Facts {
  const files: FileEvidence[] = [];
  const firsts = new Map<string, number>();
  const places: Places = new Map();
  for (const path of [...fold.files.keys()].sort()) {
    firsts.set(path, files.length);
    addEntries(files, path, settle(fold.files.get(path) as Tally), fold.tests.size > 0 ? places : undefined);
    fold.files.delete(path);
  }
  const notes = [...fold.notes];
  const [example] = [...fold.foreign].sort();
  if (example)
    notes.push(`Files of dependencies and of the system are left out: ${fold.foreign.size}, such as ${example}.`);
  return {
    files,
    testFiles: [...fold.testFiles].sort().map((path) => unreadTestFile(path, true)),
    ...testsOf(fold, firsts, places),
    faults: fold.faults.sort((a, b) => compareText(a.message, b.message)),
    notes: notes.sort(),
  };
}

function* united(tallies: Map<string, Tally>): Iterable<FileEvidence> {
  for (const path of [...tallies.keys()].sort()) {
    const entries: FileEvidence[] = [];
    addEntries(entries, path, tallies.get(path) as Tally, undefined);
    tallies.delete(path);
    yield uniteFile(entries.map((file) => ({ file, origin: "input", foreign: true }))).file;
  }
}

/** Takes the files of one version out of the fold, and gives each as `combine` would, only when it is asked for. */
export function takeUndisputed(fold: Fold): Iterable<FileEvidence> {
  const tallies = fold.files;
  fold.files = new Map();
  for (const [path, tally] of tallies) {
    if (!settle(tally).rival) continue;
    fold.files.set(path, tally);
    tallies.delete(path);
  }
  return united(tallies);
}

export function unreadTestFile(path: string, selected: boolean): Facts["testFiles"][number] {
  return { path, hash: null, selected, loaded: null, replacementChars: [], waivers: [], claims: [] };
}
