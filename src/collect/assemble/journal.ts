// All that the logs have said so far, by test file and test.

import { uniteTouches } from "../../model/combine/tests.ts";
import { listSome } from "../../model/phrases.ts";
import type { Contact, Touch } from "../../model/test-evidence.ts";
import {
  type CheckTally,
  type ExpectedTest,
  type LogRecord,
  type Result,
  type Spec,
  specKey,
  type TestEnd,
  type Work,
} from "../records.ts";
import type { Coverage } from "./coverage.ts";

export interface WorkDone {
  kind: Work["kind"];
  touches: Touch[];
  checks: CheckTally[];
  contacts: Contact[];
}

export interface TestEntry extends ExpectedTest {
  started?: boolean;
  end?: TestEnd;
  /** The work that `end` names. */
  own?: WorkDone;
  shared?: WorkDone[];
  result?: Result;
  leaks?: string[];
  /** Its outcome is that of a plain run. */
  disturbed?: boolean;
  /** Its process had to be killed. */
  stuck?: boolean;
}

export interface SpecEntry {
  spec: Spec;
  /** The command of the test script that runs it again, after an earlier one did. */
  again?: number;
  selected: boolean;
  state: "waiting" | "running" | "ended";
  probed: boolean;
  /** When its process was first and last heard of, by `performance.now()`. */
  heard?: { first: number; last: number };
  /** The key of the test file's own plan. Absent where it was not instrumented. */
  key?: string;
  tests: Map<string, TestEntry>;
  /** Positions of source files. */
  loaded: Set<number>;
  /** Full paths. */
  read?: string[];
  sharedProcess?: boolean;
  /** It started a process or a thread, of which it is not known what files it read. */
  hasChildren?: boolean;
  /** From the `support` record. */
  isSupport?: boolean;
  /** From the `ran-plain` record. */
  ranPlain?: string[];
  faults: Extract<LogRecord, { type: "fault" }>[];
}

/** One process, as its log shows it. */
export interface Worker {
  pid?: number;
  entry?: SpecEntry;
  /** When it counts as stuck, by `performance.now()`. */
  deadline: number;
  silence: number;
  /** Made on first mention, so that work which is written after its test has ended still joins it. */
  work: Map<number, WorkDone>;
}

export class Journal {
  readonly specs = new Map<string, SpecEntry>();
  readonly workers = new Map<string, Worker>();
  /** Those about no one test file. */
  readonly faults: Extract<LogRecord, { type: "fault" }>[] = [];
  readonly notes = new Set<string>();
  readonly counts = { passed: 0, failed: 0, skipped: 0, "no-result": 0 };
  /** How many launches got as far as listing their test files. */
  plans = 0;
  /** The test files that launches have listed, since it was last cleared. */
  readonly listed = new Set<string>();
  /** Those that the last launch had no room for. */
  later: SpecEntry[] = [];
  readonly #coverage: Coverage;
  /** By a child's folder, those who may have started it. */
  readonly #children = new Map<string, { entry?: SpecEntry; work?: WorkDone }[]>();
  #command = 0;
  /** The keys of the specs that earlier commands ran. */
  #done = new Set<string>();

  constructor(coverage: Coverage) {
    this.#coverage = coverage;
  }

  /** A file that ran before and runs from here on, as with other variables, is kept apart from its first run. */
  beginCommand(): void {
    this.#command++;
    this.#done = new Set([...this.specs].flatMap(([key, { selected }]) => (selected ? key : [])));
  }

  entryOf(spec: Spec): SpecEntry {
    const again = this.#done.has(specKey(spec)) ? this.#command : undefined;
    const key = `${specKey(spec)}${again ?? ""}`;
    const entry = this.specs.get(key) ?? {
      spec,
      again,
      selected: false,
      state: "waiting",
      probed: false,
      tests: new Map(),
      loaded: new Set(),
      faults: [],
    };
    this.specs.set(key, entry);
    return entry;
  }

  /** Drops what a test file reported before it was cut short through no fault of its own. */
  forget(entry: SpecEntry): void {
    for (const { result, end } of entry.tests.values())
      if (result ?? end) this.counts[(result ?? (end as Result)).outcome]--;
    Object.assign(entry, { state: "waiting", tests: new Map(), faults: [] });
  }

  /** Gives a test the outcome of a plain run, in place of all that the probe said of it. */
  overrule(entry: SpecEntry, id: string, name: string, result: Result): void {
    const test = this.#testOf(entry, id, name);
    this.#settle(test, { result });
    Object.assign(test, {
      end: undefined,
      own: undefined,
      shared: undefined,
      stuck: false,
      leaks: undefined,
      disturbed: true,
    });
    entry.probed = false;
  }

  #testOf(entry: SpecEntry, id: string, name = id): TestEntry {
    const test = entry.tests.get(id) ?? { id, name };
    entry.tests.set(id, test);
    return test;
  }

  #workOf({ work }: Worker, id: number): WorkDone {
    const done = work.get(id) ?? { kind: "own", touches: [], checks: [], contacts: [] };
    work.set(id, done);
    return done;
  }

  #addWork(worker: Worker, { id, kind, hits, checks, contacts, children = [] }: Work): void {
    for (const folder of children) {
      const starters = this.#children.get(folder) ?? [];
      starters.push({ entry: worker.entry, work: kind === "loading" ? undefined : this.#workOf(worker, id) });
      this.#children.set(folder, starters);
    }
    const touches = Object.entries(hits).flatMap(([key, points]) =>
      this.#coverage.record(key, points, kind === "loading"),
    );
    if (kind === "loading") {
      for (const key of Object.keys(hits))
        for (const file of this.#coverage.filesOf(key)) worker.entry?.loaded.add(file);
      return;
    }
    const done = this.#workOf(worker, id);
    const ranIgnored = touches.length === 0 && Object.keys(hits).length > 0;
    done.kind = kind;
    done.touches = uniteTouches([...done.touches, ...touches]);
    done.checks.push(...checks);
    done.contacts.push(...contacts, ...(ranIgnored ? (["ignored-code"] as const) : []));
  }

  /** A child may outlive its test, so its work is added once the launch is over. */
  endLaunch(): void {
    const cutOff = new Set<string>();
    for (const [folder, starters] of this.#children) {
      const { touches, contact, loaded, isCutOff } = this.#coverage.recordChild(folder);
      if (isCutOff && starters[0]?.entry) cutOff.add(starters[0].entry.spec.file);
      for (const { entry, work } of starters) {
        for (const file of loaded) entry?.loaded.add(file);
        if (entry) entry.hasChildren = true;
        if (work) work.touches = uniteTouches([...work.touches, ...touches]);
        if (contact) work?.contacts.push(contact);
      }
    }
    if (cutOff.size > 0)
      this.notes.add(
        `A child process or thread of ${listSome([...cutOff].sort())} was stopped before it could say what it ran. That code may only seem untested.`,
      );
    this.#children.clear();
    this.workers.clear();
  }

  #settle(test: TestEntry, change: Pick<TestEntry, "end" | "result">): void {
    const before = test.result ?? test.end;
    if (before) this.counts[before.outcome]--;
    Object.assign(test, change);
    this.counts[((test.result ?? test.end) as Result).outcome]++;
  }

  #endFile(entry: SpecEntry, { loaded, unprobed, read }: Extract<LogRecord, { type: "file-end" }>): void {
    entry.state = "ended";
    entry.read = read;
    for (const key of loaded) for (const file of this.#coverage.filesOf(key)) entry.loaded.add(file);
    const isUnseen = (path: string): boolean => {
      const position = this.#coverage.positionOf(path);
      return position !== undefined && !entry.loaded.has(position);
    };
    for (const path of new Set([...unprobed, ...(entry.ranPlain ?? []).filter(isUnseen)])) {
      entry.loaded.add(this.#coverage.positionOf(path) ?? -1);
      const cause = "The runner loads it past its own transform, or its compiler gives no source map";
      this.#coverage.fault(
        path,
        `${entry.spec.file} loaded it with no probes, so what ran in it is not known. ${cause}. Mend that, or add it to sources.exclude.`,
      );
    }
  }

  add(record: LogRecord, log: string): void {
    const worker: Worker = this.workers.get(log) ?? { deadline: 0, silence: Number.POSITIVE_INFINITY, work: new Map() };
    this.workers.set(log, worker);
    if (record.type === "deadline") worker.silence = record.milliseconds;
    worker.deadline = performance.now() + worker.silence;
    const { entry } = worker;
    if (entry?.heard && entry.state === "running") entry.heard.last = performance.now();

    if (record.type === "specs") {
      this.plans++;
      this.later = (record.later ?? []).map((spec) => this.entryOf(spec));
      for (const spec of record.all) this.listed.add(this.entryOf(spec).spec.file);
      for (const spec of record.selected) this.entryOf(spec).selected = true;
    } else if (record.type === "file") {
      worker.pid = record.pid;
      worker.entry = Object.assign(this.entryOf(record.spec), {
        selected: true,
        state: "running",
        probed: record.probed,
        sharedProcess: entry === this.entryOf(record.spec) ? entry.sharedProcess : entry !== undefined,
        heard: { first: performance.now(), last: performance.now() },
      });
    } else if (record.type === "result") {
      const { type: _, spec, id, name, ...result } = record;
      this.#settle(this.#testOf(this.entryOf(spec), id, name), { result });
    } else if (record.type === "fault") {
      (record.spec ? this.entryOf(record.spec) : this).faults.push(record);
    } else if (record.type === "support") {
      this.entryOf(record.spec).isSupport = true;
    } else if (record.type === "note") {
      this.notes.add(record.message);
    } else if (record.type === "work") {
      this.#addWork(worker, record);
    } else if (entry) {
      this.#addToFile(record, entry, worker);
    }
  }

  #addToFile(record: LogRecord, entry: SpecEntry, worker: Worker): void {
    if (record.type === "expected") {
      for (const expected of record.tests) {
        // Listed again, so that the file's own order wins over the order in which results came.
        const test = Object.assign(this.#testOf(entry, expected.id), expected);
        entry.tests.delete(test.id);
        entry.tests.set(test.id, test);
      }
    } else if (record.type === "file-pause") {
      entry.state = "waiting";
    } else if (record.type === "instrumented") {
      entry.key = record.key;
    } else if (record.type === "ran-plain") {
      entry.ranPlain = record.paths;
    } else if (record.type === "start") {
      this.#testOf(entry, record.id).started = true;
    } else if (record.type === "leak") {
      const test = this.#testOf(entry, record.id);
      test.leaks = [...new Set([...(test.leaks ?? []), record.what])];
    } else if (record.type === "end") {
      const test = this.#testOf(entry, record.id);
      test.own = this.#workOf(worker, record.own);
      test.shared = record.shared.map((id) => this.#workOf(worker, id));
      this.#settle(test, { end: record });
    } else if (record.type === "file-end") {
      this.#endFile(entry, record);
    }
  }
}
