// Who ran a line. It uses neither Node nor zod, so that the page can load it.
import type { Facts } from "../../model/evidence.ts";
import { type IntSet, pack, unpack } from "../../model/int-set.ts";
import type { FunctionReport } from "../../model/report.ts";
import type { Scope, Touch } from "../../model/test-evidence.ts";

/** Lines of one file that the same tests ran in the same way. */
export interface Run {
  lines: IntSet;
  tests: IntSet;
  /** Absent for the tests' own work. */
  scope?: Scope["kind"];
}

export interface Ran {
  /** Index into `facts.tests`. */
  test: number;
  /** Its file owns the function that holds the line, or outside any function, the file. */
  owner: boolean;
  /** `test` is its own work. The rest is work that ran for it. */
  via: "test" | Scope["kind"];
}

export interface LineIndex {
  /** Owners first. */
  ranBy(line: number): Ran[];
  /** What `ranBy` comes to, without the cost of its list. */
  count(line: number): { tests: number; owned: boolean };
  linesOf(test: number): Set<number>;
}

interface SourceFile {
  runs: readonly Run[];
  owners: readonly string[];
  functions: readonly Pick<FunctionReport, "line" | "endLine" | "owners">[];
}

type Tests = readonly { file: string }[];

const SUREST_FIRST: Ran["via"][] = ["test", "hook", "describe", "file", "widened"];

/** For each file. Tests that ran the same lines share one entry, which keeps a large suite's data small. */
export function runsByFile({ files, tests, scopes }: Facts, wanted = (_touch: Touch): boolean => true): Run[][] {
  const own = files.map(() => new Map<string, number[]>());
  const sharers = scopes.map((): number[] => []);
  tests.forEach((test, index) => {
    if (test.outcome !== "skipped") for (const scope of test.scopes) sharers[scope]?.push(index);
    for (const { file, lines } of test.touches?.filter(wanted) ?? []) {
      const alike = own[file]?.get(lines);
      if (alike) alike.push(index);
      else own[file]?.set(lines, [index]);
    }
  });
  const runs = own.map((byLines): Run[] => [...byLines].map(([lines, alike]) => ({ lines, tests: pack(alike) })));
  scopes.forEach(({ kind, touches }, index) => {
    const shared = pack(sharers[index] ?? []);
    if (shared === "") return;
    for (const { file, lines } of touches.filter(wanted)) runs[file]?.push({ lines, tests: shared, scope: kind });
  });
  return runs;
}

/** Each test of these runs once, by its surest way, owners first. */
export function testsIn(runs: readonly Run[], owners: readonly string[], tests: Tests): Ran[] {
  const found = new Map<number, Ran>();
  for (const via of SUREST_FIRST) {
    for (const test of runs.flatMap((run) => ((run.scope ?? "test") === via ? unpack(run.tests) : []))) {
      if (!found.has(test)) found.set(test, { test, owner: owners.includes(tests[test]?.file ?? ""), via });
    }
  }
  return [...found.values()].sort((a, b) => Number(b.owner) - Number(a.owner) || a.test - b.test);
}

export function lineIndex(file: SourceFile, tests: Tests): LineIndex {
  const runs = file.runs.map((run) => ({ ...run, members: unpack(run.tests) }));
  const runsAt: (typeof runs)[] = [];
  for (const run of runs) {
    for (const line of unpack(run.lines)) {
      runsAt[line] ??= [];
      runsAt[line].push(run);
    }
  }
  function ownersAt(line: number): readonly string[] {
    const around = file.functions.filter((each) => each.line <= line && line <= each.endLine);
    return around.length > 0 ? around.flatMap(({ owners }) => owners) : file.owners;
  }

  // Holds, for each test, the last call of `count` that counted it.
  const counted = new Uint32Array(tests.length);
  let call = 0;
  return {
    ranBy: (line) => testsIn(runsAt[line] ?? [], ownersAt(line), tests),
    count(line) {
      const owners = ownersAt(line);
      const sum = { tests: 0, owned: false };
      call++;
      for (const { members } of runsAt[line] ?? []) {
        for (const test of members) {
          if (counted[test] === call) continue;
          counted[test] = call;
          sum.tests++;
          sum.owned ||= owners.includes(tests[test]?.file ?? "");
        }
      }
      return sum;
    },
    linesOf: (test) => new Set(runs.flatMap(({ members, lines }) => (members.includes(test) ? unpack(lines) : []))),
  };
}
