// The report as the views use it: its lists, with indexes over them.

import { unpack } from "../../src/model/int-set.ts";
import { groupBy } from "../../src/model/lists.ts";
import type { FunctionReport } from "../../src/model/report.ts";
import { mostTelling } from "../../src/model/telling.ts";
import type { Chunks, Core, FileRow, ShownFinding, TestRow, Text } from "../../src/render/chunks.ts";
import { linesOf } from "../../src/render/fingerprint.ts";
import { functionOf } from "../../src/render/function-rows.ts";
import type { TestName } from "../../src/render/links.ts";

export type MutantRow = Chunks["mutants"][number];
export type Test = TestRow & { index: number };
export type OpenText = Text & { lines?: string[] };
export type Load = <Name extends keyof Chunks>(name: Name) => Promise<Chunks[Name]>;

export interface Project extends Core {
  readonly functions: FunctionReport[];
  /** With those that `findings` leaves out as outranked, which a mark may still be on. */
  allFindings: ShownFinding[];
  hasFunctions: boolean;
  tests: Test[];
  mutants: MutantRow[];
  file(path: string): FileRow | undefined;
  functionsIn(path: string): FunctionReport[];
  functionAt(path: string, line: number): FunctionReport | undefined;
  testsIn(path: string): Test[];
  /** A finding names no project, so without one the test answers from the first that ran it. */
  test(name: TestName): Test | undefined;
  testsOf(set: string): Test[];
  findingsOn(test: TestName): ShownFinding[];
  /** Undefined for a path that the report does not hold. */
  text(path: string): Promise<OpenText | undefined>;
}

export async function openProject(load: Load): Promise<Project> {
  const [core, functionRows, rows, mutants] = await Promise.all([
    load("core"),
    load("functions"),
    load("tests"),
    load("mutants"),
  ]);
  const tests = rows.map((row, index) => Object.assign(row, { index }));
  const files = new Map(core.files.map((file) => [file.path, file]));
  const chunks = new Map([...core.testFiles, ...core.files.map(({ path, chunk }) => [path, chunk] as const)]);
  const testsByFile = groupBy(tests, (test) => test.file);
  const findings = mostTelling(core.findings);
  const byTest = groupBy(findings, ({ file, test, repeat = 0 }) => `${file}\0${test}\0${repeat}`);

  // Opening one file need not pay for the functions of all the others.
  const byFile = new Map<string, FunctionReport[]>();
  let functions: FunctionReport[] | undefined;
  function functionsIn(path: string): FunctionReport[] {
    const file = files.get(path);
    if (!file) return [];
    const { first, count } = file.functions;
    const own = byFile.get(path) ?? functionRows.slice(first, first + count).map((row) => functionOf(row, file));
    byFile.set(path, own);
    return own;
  }
  return {
    ...core,
    findings,
    allFindings: core.findings,
    tests,
    mutants,
    functionsIn,
    hasFunctions: functionRows.length > 0,
    get functions() {
      functions ??= core.files.flatMap(({ path }) => functionsIn(path));
      return functions;
    },
    file: (path) => files.get(path),
    functionAt: (path, line) => functionsIn(path).findLast((each) => each.line <= line && line <= each.endLine),
    testsIn: (path) => testsByFile.get(path) ?? [],
    test({ file, name, project, repeat = 0 }) {
      const named = testsByFile.get(file)?.filter((test) => test.name === name && (test.repeat ?? 0) === repeat) ?? [];
      return named.find((test) => test.project === project) ?? (project === undefined ? named[0] : undefined);
    },
    testsOf: (set) => unpack(set).flatMap((index) => tests[index] ?? []),
    findingsOn: ({ file, name, repeat = 0 }) => byTest.get(`${file}\0${name}\0${repeat}`) ?? [],
    async text(path) {
      const chunk = chunks.get(path);
      if (chunk === undefined) return undefined;
      const text: OpenText | undefined = (await load(`texts-${chunk}`)).find((each) => each.path === path);
      if (text?.source !== undefined) text.lines ??= linesOf(text.source);
      return text;
    },
  };
}
