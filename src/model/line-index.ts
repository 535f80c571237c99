// Who ran a line or a function. It uses neither Node nor zod, so that a browser can load it.
import { has, unpack } from "./int-set.ts";
import { groupBy } from "./lists.ts";
import type { Analysis, FunctionReport } from "./report.ts";
import type { Scope, Touch } from "./test-evidence.ts";

export interface Ran {
  /** Index into `facts.tests`. */
  test: number;
  /** Its file owns the function that holds the line, or outside any function, the file. */
  owner: boolean;
  /** `test` is its own work. The rest is work that ran for it. */
  via: "test" | Scope["kind"];
}

/** Each answer has the owners first. */
export interface LineIndex {
  line(path: string, line: number): Ran[];
  /** Every line of the file that some test ran. */
  lines(path: string): Map<number, Ran[]>;
  /** The tests that entered `report.functions[index]`. */
  function(index: number): Ran[];
}

interface Work {
  touch: Touch;
  via: Ran["via"];
  tests: number[];
}

const SUREST_FIRST: Ran["via"][] = ["test", "hook", "describe", "file", "widened"];

function workByFile({ tests, scopes }: Analysis["facts"]): Map<number, Work[]> {
  const users: number[][] = scopes.map(() => []);
  const all: Work[] = [];
  tests.forEach((test, index) => {
    const own = [index];
    for (const touch of test.touches ?? []) all.push({ touch, via: "test", tests: own });
    if (test.outcome !== "skipped") for (const scope of test.scopes) users[scope]?.push(index);
  });
  for (const via of SUREST_FIRST) {
    scopes.forEach(({ kind, touches }, index) => {
      if (kind === via) for (const touch of touches) all.push({ touch, via, tests: users[index] as number[] });
    });
  }
  return groupBy(all, ({ touch }) => touch.file);
}

export function lineIndex({ report, facts }: Pick<Analysis, "report" | "facts">): LineIndex {
  const work = workByFile(facts);
  const fileIndex = new Map(report.files.map(({ path }, index) => [path, index]));
  const functionsIn = groupBy(report.functions, ({ file }) => file);
  const workIn = (path: string): Work[] => work.get(fileIndex.get(path) ?? -1) ?? [];

  function ownersAt(path: string, line: number): string[] {
    const around = (functionsIn.get(path) ?? []).filter((each) => each.line <= line && line <= each.endLine);
    if (around.length > 0) return around.flatMap(({ owners }) => owners);
    return report.files[fileIndex.get(path) ?? -1]?.owners ?? [];
  }

  function ranOf(some: Work[], owners: string[]): Ran[] {
    const found = new Map<number, Ran>();
    for (const { via, tests } of some) {
      for (const test of tests) {
        if (!found.has(test)) found.set(test, { test, owner: owners.includes(facts.tests[test]?.file ?? ""), via });
      }
    }
    return [...found.values()].sort((a, b) => Number(b.owner) - Number(a.owner) || a.test - b.test);
  }

  return {
    line: (path, line) =>
      ranOf(
        workIn(path).filter(({ touch }) => has(touch.lines, line)),
        ownersAt(path, line),
      ),
    lines(path) {
      const hits = workIn(path).flatMap((each) => unpack(each.touch.lines).map((line) => ({ line, each })));
      const byLine = [...groupBy(hits, ({ line }) => line)].sort(([a], [b]) => a - b);
      return new Map(
        byLine.map(([line, here]) => [
          line,
          ranOf(
            here.map(({ each }) => each),
            ownersAt(path, line),
          ),
        ]),
      );
    },
    function(index) {
      const wanted = report.functions[index] as FunctionReport;
      const own = functionsIn.get(wanted.file)?.indexOf(wanted) ?? -1;
      return ranOf(
        workIn(wanted.file).filter(({ touch }) => has(touch.functions, own)),
        wanted.owners,
      );
    },
  };
}
