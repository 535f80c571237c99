// Evidence written by hand, in names rather than indexes, for tests of what follows from it.
import { type AnalyseOptions, analyse } from "../../src/analyse/analyse.ts";
import { contextOf } from "../../src/analyse/context.ts";
import type { ObservedChange } from "../../src/model/change.ts";
import { combine } from "../../src/model/combine.ts";
import type { Evidence, Part } from "../../src/model/evidence.ts";
import type { FileEvidence } from "../../src/model/file-evidence.ts";
import { pack } from "../../src/model/int-set.ts";
import type { Mutant } from "../../src/model/mutation.ts";
import type { Scope, TestEvidence, TestFileEvidence, Touch } from "../../src/model/test-evidence.ts";
import { COLLECTOR_REVISION, evidenceOf, sealPart } from "../../src/model/union.ts";

/** Line 1 is the top level. Function `n` spans lines 10n+10 to 10n+13, and the two in between are coverable. */
export function source(path: string, names: string[], extra: Partial<FileEvidence> = {}): FileEvidence {
  const functions = names.map((name, at) => {
    const line = 10 * at + 10;
    return { name, line, endLine: line + 3, bodyLine: line + 1, canThrow: name.startsWith("check"), executed: false };
  });
  const lines = pack([1, ...functions.flatMap(({ line }) => [line + 1, line + 2])]);
  const nothing = { listed: false, covered: "", loaded: "", branches: [] };
  return { path, hash: "v1", lines, functionsFrom: "source", functions, ...nothing, ...extra };
}

/** A file as another tool lists it. */
export function listed(
  path: string,
  covered: number[],
  missed: number[],
  extra: Partial<FileEvidence> = {},
): FileEvidence {
  const lines = { lines: pack([...covered, ...missed]), covered: pack(covered) };
  return source(path, [], { hash: null, listed: true, functionsFrom: "input", ...lines, ...extra });
}

export interface TestSketch extends Partial<Omit<TestEvidence, "scopes">> {
  file: string;
  /** `total`, or `src/cart.ts#total` where the name alone is not enough. */
  calls?: string[];
  scopes?: Partial<Record<Scope["kind"], string[]>>;
}

export interface Sketch extends Partial<Omit<Part, "tests" | "testFiles" | "scopes">> {
  tests?: TestSketch[];
  /** Those of the tests are there without being named. */
  testFiles?: (Partial<TestFileEvidence> & { path: string })[];
}

export const CART = source("src/cart.ts", ["total", "discount", "checkPrice"]);
export const TOTAL = "ucases/src/cart/total_unit.ts";
export const DISCOUNT = "ucases/src/cart/discount_unit.ts";

export function part({ tests: sketches = [], testFiles: named = [], ...rest }: Sketch): Part {
  const files = structuredClone(rest.files ?? [CART]);
  const hits = files.map(() => new Set<number>());
  const touchesOf = (calls: string[]): Touch[] =>
    calls.map((call) => {
      const is = (path: string) => (each: { name: string }) => [each.name, `${path}#${each.name}`].includes(call);
      const file = files.findIndex(({ path, functions }) => functions.some(is(path)));
      const own = files[file].functions.findIndex(is(files[file].path));
      const called = files[file].functions[own];
      called.executed = true;
      hits[file].add(1).add(called.line + 1);
      return { file, lines: pack([called.line + 1]), functions: pack([own]), branches: "" };
    });

  const scopes: Scope[] = [];
  const tests = sketches.map(({ calls = [], scopes: work = {}, ...test }, at): TestEvidence => {
    const own = Object.entries(work).map(
      ([kind, some]) => scopes.push({ kind, touches: touchesOf(some) } as Scope) - 1,
    );
    const plain = { name: `test ${at}`, repeat: 0, grain: "case", line: at + 1, outcome: "passed" } as const;
    return { ...plain, touches: touchesOf(calls), scopes: own, assertions: 1, checks: [], contacts: [], ...test };
  });
  files.forEach((file, at) => {
    if (hits[at].size > 0) Object.assign(file, { listed: true, covered: pack(hits[at]), loaded: pack([1]) });
  });
  const testFiles = [...new Set([...named.map(({ path }) => path), ...tests.map(({ file }) => file)])].map((path) => ({
    ...{ path, hash: "t1", selected: true, loaded: "", read: [], replacementChars: [], waivers: [], claims: [] },
    ...named.find((each) => each.path === path),
  }));
  const plain = { suite: "default", shard: null, attempt: 1, tools: ["vitest"], origin: "run", rules: null } as const;
  return sealPart({
    ...plain,
    revision: COLLECTOR_REVISION,
    faults: [],
    notes: [],
    ...rest,
    files,
    tests,
    scopes,
    testFiles,
  } as Part);
}

/** A survivor on the first line of `total`. */
export function mutant(extra: Partial<Mutant> = {}): Mutant {
  const place = { file: CART.path, function: "total", line: 11, column: 2, endLine: 11, endColumn: 7 };
  const edit = { operator: "arithmetic", original: "a + b", replacement: "a - b", weakness: "other" } as const;
  return { id: "m", ...place, ...edit, status: "survived", reachedBy: "", killedBy: "", passedBy: "", ...extra };
}

/** A run of the tests that a change affects, as `check` gives it: one new test, one broken one, and one survivor. */
export function checked(change: Partial<ObservedChange> = {}, changedLines = [11]): Evidence {
  const failure = { message: "It differs.", expected: "{\n  sum: 3\n}", actual: "{\n  sum: 2\n}" };
  const observed = {
    ...{ base: "main", fork: "abc", changedFiles: { tests: 1, code: 1 }, oldTests: 1 },
    ...{ gained: [], unchecked: [], renames: [], testAware: [] },
    written: [{ file: TOTAL, name: "rounds", line: 9, kind: "new", atBase: "red" }],
    broken: [{ file: TOTAL, name: "adds", line: 3, failure }],
    ...change,
  } as ObservedChange;
  const tests = ["adds", "rounds"].map((name) => ({ file: TOTAL, name, calls: ["total"] }));
  const mutation = { mutants: [mutant({ advice: "Assert the sum." })], unreliable: "" };
  const patch = { base: "main", files: [{ path: CART.path, lines: pack(changedLines) }] };
  const verification = { breaches: [], softenings: [], missing: [], change: observed, patch };
  return evidence(
    { origin: "changed", tests, mutation },
    { suite: "verify", origin: "input", files: [], verification },
  );
}

export function evidence(...sketches: Sketch[]): Evidence {
  return evidenceOf(sketches.map(part));
}

export function context(sketch: Sketch | Sketch[], options: AnalyseOptions = {}) {
  return contextOf(combine(evidence(...[sketch].flat())), options);
}

export function reportFrom(sketch: Sketch | Sketch[], options: AnalyseOptions = {}) {
  return analyse(evidence(...[sketch].flat()), options).report;
}

/** A test file as a coverage file names it: these lines of the first file were hit, loading included. */
export function byLines(file: string, lines: number[], extra: Partial<TestSketch> = {}): TestSketch {
  const touches = [{ file: 0, lines: pack(lines), functions: "", branches: "" }];
  return { file, name: file, grain: "file", outcome: null, assertions: null, contacts: null, touches, ...extra };
}

export function accused(raised: { test?: { evidence: TestEvidence } }[]): (string | undefined)[] {
  return raised.map(({ test }) => test?.evidence.name);
}

/** The findings of one code, as the report has them. */
export function raisedAs(code: string, sketch: Sketch | Sketch[]) {
  return reportFrom(sketch).findings.filter((finding) => finding.code === code);
}

/** The names of the tests that get a finding of this code. */
export function accusedOf(code: string, sketch: Sketch | Sketch[]): (string | undefined)[] {
  return raisedAs(code, sketch).map(({ test }) => test);
}
