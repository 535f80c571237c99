// All that the plugin's logs have said so far.
import type { Outcome } from "../../../model/words.ts";
import type { End, Expected, Failure, PluginRecord, WorkRecord } from "./records.ts";

export type Work = WorkRecord[];

export interface TestEntry extends Expected {
  hasStarted?: boolean;
  /** Its outcome is that of a plain run. */
  isDisturbed?: boolean;
  end?: End;
  work?: { own: Work; shared: Work[]; forAll: Work[] };
}

export interface FileEntry {
  path: string;
  isSelected: boolean;
  /** Its process has begun to import it, and has not said that it is done. */
  isLoading: boolean;
  isSkipped: boolean;
  /** pytest found some in it, though it may run none. */
  hasTests?: boolean;
  /** What its top level ran. */
  top: Work;
  failure?: Failure;
  tests: Map<string, TestEntry>;
}

export class Journal {
  readonly files = new Map<string, FileEntry>();
  /** What ran as modules loaded, or for no test. */
  readonly loading: Work = [];
  /** The work of tests and fixtures, also where no test came to own it. */
  readonly rest: Work = [];
  /** The logs of the processes that ran tests. */
  readonly workers = new Set<string>();
  readonly stale = new Set<string>();
  readonly counts: Record<Outcome, number> = { passed: 0, failed: 0, skipped: 0, "no-result": 0 };
  /** pytest has come to say which tests it will run. */
  hasListed = false;
  readonly #tests = new Map<string, TestEntry>();
  readonly #work = new Map<string, Work>();

  fileAt(path: string): FileEntry {
    const blank = { path, isSelected: false, isLoading: false, isSkipped: false, top: [], tests: new Map() };
    const file = this.files.get(path) ?? blank;
    this.files.set(path, file);
    return file;
  }

  /** Made on first mention, so that a fixture's teardown still joins the tests that have ended. */
  #workOf(log: string, id: number): Work {
    const work = this.#work.get(`${id} ${log}`) ?? [];
    this.#work.set(`${id} ${log}`, work);
    return work;
  }

  #expect(expected: Expected): void {
    // Each xdist worker lists them all.
    const test = this.#tests.get(expected.id) ?? expected;
    this.#tests.set(test.id, test);
    Object.assign(this.fileAt(test.file), { isSelected: true }).tests.set(test.id, test);
  }

  #end(end: End, log: string): void {
    const test = this.#tests.get(end.id);
    // A test may run in several workers, and a failure in any stands.
    if (!test || !end.outcome || test.end?.outcome === "failed") return;
    if (test.end?.outcome) this.counts[test.end.outcome]--;
    this.counts[end.outcome]++;
    const all = (ids: number[] = []): Work[] => ids.map((id) => this.#workOf(log, id));
    test.end = end;
    test.work = { own: this.#workOf(log, end.own), shared: all(end.shared), forAll: all(end.forAll) };
  }

  /** A folder fails by its conftest.py, and then none of the test files in it can load. */
  passFailuresDown(testFiles: readonly string[]): void {
    for (const { path: folder, failure } of [...this.files.values()]) {
      const below = failure ? testFiles.filter((path) => folder === "." || path.startsWith(`${folder}/`)) : [];
      if (below.length > 0) this.files.delete(folder);
      for (const path of below) Object.assign(this.fileAt(path), { failure, isSelected: true });
    }
  }

  add(record: PluginRecord, log: string): void {
    switch (record.type) {
      case "work":
        (record.id === 0 ? this.loading : this.rest).push(record);
        this.#workOf(log, record.id).push(record);
        break;
      case "collecting":
        this.fileAt(record.file).isLoading = true;
        break;
      case "file": {
        const file = this.fileAt(record.file);
        file.isLoading = false;
        file.isSelected ||= !record.isLeftOut;
        file.hasTests ||= record.hasTests;
        if (file.top.length === 0) file.top = this.#workOf(log, record.work);
        break;
      }
      case "skipped-file":
        this.fileAt(record.file).isSkipped = true;
        break;
      case "unloadable":
        Object.assign(this.fileAt(record.file), { failure: record.error, isSelected: true });
        break;
      case "expected":
        this.hasListed = true;
        for (const test of record.tests) this.#expect(test);
        break;
      case "start":
        this.workers.add(log);
        Object.assign(this.#tests.get(record.id) ?? {}, { hasStarted: true });
        break;
      case "end":
        this.#end(record, log);
        break;
      case "finished":
        for (const path of record.stale) this.stale.add(path);
    }
  }
}
