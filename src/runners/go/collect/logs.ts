// Reads what `probe/recorder.go` logged, and gives each block to the tests that were at work when it ran.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const COUNTERS = ".counters";

/** By a file's id, the numbers of its blocks. */
export type Hits = Map<string, Set<number>>;

export interface TestWork {
  own: Hits;
  /** What ran while another test was at work too. */
  overlapped: Hits;
  /** Its end was logged, so nothing of its work is missing. */
  hasEnded: boolean;
  /** It started a copy of the test binary, which was measured to its end. */
  hasCopy?: boolean;
}

/** Of one package's test binary, and of any copy of it that a test started. */
export interface Work {
  /** The ids of the measured files in the binary. */
  linked: Set<string>;
  /** Initialisers and init functions. */
  loading: Hits;
  /** In TestMain, before the first test and after the last. */
  main: Hits;
  all: Hits;
  tests: Map<string, TestWork>;
  /** Who was at work from each moment on, in the first process that ran a test. */
  timeline: { at: number; active: TestWork[] }[];
}

export function startWork(): Work {
  return { linked: new Set(), loading: new Map(), main: new Map(), all: new Map(), tests: new Map(), timeline: [] };
}

function addHits(into: Hits, fields: string[][]): void {
  for (const [id = "", ...blocks] of fields) {
    const known = into.get(id) ?? new Set();
    for (const block of blocks) known.add(Number(block));
    into.set(id, known);
  }
}

const startOf = (log: string): number => Number(/^at (\d+)/.exec(log)?.[1] ?? 0);

/** Logs come in the order in which they began. All that a copy of the binary runs is the work of the test that started it. */
export function addLog(work: Work, log: string): void {
  const isFirst = work.timeline.length === 0;
  const starters = work.timeline.findLast(({ at }) => at <= startOf(log))?.active ?? [];
  const active = new Set(starters);
  let phase: "loading" | "main" | "tests" = "loading";
  let at = 0;
  // The last line is empty, or was cut off.
  for (const line of log.split("\n").slice(0, -1)) {
    const [event, name = "", ...rest] = line.split(" ");
    if (event === "at") at = Number(name);
    if (event === "linked") for (const id of rest) work.linked.add(id);
    if (event === "at" || event === "linked") continue;
    const hits = rest.map((field) => field.split(","));
    addHits(work.all, hits);
    if (phase === "loading") addHits(work.loading, hits);
    else if (active.size === 0 && (phase === "main" || event === "exit")) addHits(work.main, hits);
    else for (const test of active) addHits(active.size > 1 ? test.overlapped : test.own, hits);

    if (event === "main") phase = "main";
    if (event === "begin") phase = "tests";
    if (event === "gone") for (const test of starters) test.hasCopy = true;
    if (starters.length > 0) continue;
    if (event === "begin" && !work.tests.has(name))
      work.tests.set(name, { own: new Map(), overlapped: new Map(), hasEnded: false });
    const test = work.tests.get(name);
    if (!test) continue;
    if (event === "begin" || event === "resume") active.add(test);
    else active.delete(test);
    test.hasEnded ||= event === "end";
    if (isFirst) work.timeline.push({ at, active: [...active] });
  }
}

/** What ran after a process's last event, from the counters that `probe/share.go` left, as one more line of its log. */
function readLastLine(path: string): string {
  if (!existsSync(path)) return "";
  const files = readFileSync(path, "latin1").split("\n");
  const fields = files.flatMap((line) => {
    const [id, counters = ""] = line.split(":");
    const blocks = [...counters].flatMap((counter, block) => (counter === "\0" ? [] : block));
    return blocks.length > 0 ? [id, ...blocks].join(",") : [];
  });
  return `${["gone -", ...fields].join(" ")}\n`;
}

function readLog(path: string): string {
  const log = readFileSync(path, "utf8");
  return log.slice(0, log.lastIndexOf("\n") + 1) + readLastLine(path + COUNTERS);
}

/** By the package's id. */
export function readLogs(folder: string): Map<string, Work> {
  const packages = new Map<string, Work>();
  const names = readdirSync(folder).filter((name) => !name.endsWith(COUNTERS));
  const logs = names.map((name) => ({ name, log: readLog(join(folder, name)) }));
  for (const { name, log } of logs.sort((a, b) => startOf(a.log) - startOf(b.log))) {
    const id = name.slice(0, name.indexOf("-"));
    const work = packages.get(id) ?? startWork();
    addLog(work, log);
    packages.set(id, work);
  }
  return packages;
}
