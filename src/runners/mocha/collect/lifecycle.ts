// Tells the probe who is at work in one run of Mocha, which loads all of its files before it runs any test.
// Without a probe, it logs outcomes alone.
import type { Log } from "../../../collect/log-writer.ts";
import { isOwnScript } from "../../../collect/module-cache.ts";
import { requiredFiles } from "../../../collect/node-loading/loaders.ts";
import { passesOver } from "../../../collect/pass-over.ts";
import type { Frame, Probe, RunningTest } from "../../../collect/probe/probe.ts";
import type { Result, Spec } from "../../../collect/records.ts";
import type { Settings } from "../../../collect/settings.ts";
import { testErrorOf } from "../../../collect/test-error.ts";
import { relativePath } from "../../../system/paths.ts";
import {
  HOOK_KINDS,
  isTimeout,
  type Mocha,
  type Run,
  type Runnable,
  removeFrom,
  type Suite,
  type Test,
} from "../internals.ts";
import { keepTests, nameOf, outermostOf, testsIn } from "../tree.ts";

export interface Context {
  settings: Settings;
  probe: Probe | undefined;
  log: Log;
}

interface TestFile {
  spec: Spec;
  /** Its tests are to run. Another is loaded for what it sets up. */
  isWanted: boolean;
  tests: Followed[];
  unlisted: Followed[];
  hasFault: boolean;
  isOver: boolean;
  /** The work of the `before` and `after` hooks at its top level. */
  hooks?: Frame;
}

interface Followed {
  id: string;
  name: string;
  test: Test;
  file: TestFile;
  /** A filter or an `.only` keeps it from running. */
  isLeftOut?: boolean;
  running?: RunningTest;
  result?: Result;
  wasRetried?: boolean;
}

export class Lifecycle {
  readonly mocha: Mocha;
  isOver = false;
  readonly #settings: Settings;
  readonly #probe: Probe | undefined;
  readonly #log: Log;
  readonly #files = new Map<string, TestFile>();
  /** The file of each suite, test and hook at the top level. */
  readonly #homes = new Map<Runnable | Suite, TestFile>();
  readonly #describing = new WeakMap<Test, Frame | undefined>();
  readonly #tests = new Map<Runnable, Followed>();
  readonly #suites = new Map<Suite, Frame | undefined>();
  #file: TestFile | undefined;
  /** Its `afterEach` hooks come after Mocha's word on it, so a test ends only as something else begins. */
  #open: Followed | undefined;
  /** Mocha also fails a function that never waited, if it took too long. */
  #isCalling = false;
  #active: Runnable | undefined;
  #endHook: (() => void) | undefined;

  constructor(mocha: Mocha, { settings, probe, log }: Context) {
    this.mocha = mocha;
    this.#settings = settings;
    this.#probe = probe;
    this.#log = log;
  }

  #enter(file: TestFile | undefined): void {
    if (file === this.#file) return;
    const left = this.#file;
    this.#file = file;
    if (left?.isWanted) this.#leave(left);
    else this.#probe?.pauseFile();
    if (!file?.isWanted) return;
    if (this.#probe) this.#probe.resumeFile(file.spec);
    else this.#log({ type: "file", spec: file.spec, pid: process.pid, probed: false });
  }

  #leave(file: TestFile): void {
    const { root } = this.#settings;
    const isDone = file.tests.length > 0 && file.tests.every(({ result, isLeftOut }) => result ?? isLeftOut);
    file.isOver = this.isOver || (isDone && file.unlisted.length === 0);
    if (file.isOver && this.#probe) {
      const paths = requiredFiles().flatMap((each) => (isOwnScript(root, each) ? relativePath(root, each) : []));
      this.#log({ type: "ran-plain", paths });
    }
    this.#probe?.pauseFile(file.isOver);
    if (!file.isOver) this.#log({ type: "file-pause" });
    else if (!this.#probe) this.#log({ type: "file-end", loaded: [], unprobed: [], read: [] });
  }

  #fault(kind: "error" | "test-file", file: TestFile | undefined, words: string, thrown: unknown): void {
    const { message, at } = testErrorOf(this.#settings.root, thrown);
    const spec = file?.isWanted ? file.spec : undefined;
    if (file) file.hasFault = true;
    const line = at?.file === spec?.file ? at?.line : undefined;
    const whose = file && !spec ? `${file.spec.file}: ` : "";
    const told = kind === "test-file" && !spec ? "run" : kind;
    this.#log({ type: "fault", kind: told, spec, message: `${whose}${words}: ${message}`, line });
  }

  /** Mocha gives up at a file that cannot be loaded. Here the others still run. */
  async load(path: string, isWanted: boolean, loadFile: () => Promise<void>): Promise<void> {
    const spec = { file: relativePath(this.#settings.root, path) };
    const file: TestFile = { spec, isWanted, tests: [], unlisted: [], hasFault: false, isOver: false };
    const { suite } = this.mocha;
    const atTop = (): (Runnable | Suite)[] => [
      ...suite.tests,
      ...suite.suites,
      ...HOOK_KINDS.flatMap((kind) => suite.getHooks(kind)),
    ];
    const before = new Set(atTop());
    this.#files.set(path, file);
    this.#enter(file);
    await loadFile().catch((error: unknown) => this.#fault("test-file", file, "It could not be loaded", error));
    for (const each of atTop()) if (!before.has(each)) this.#homes.set(each, file);
    if (!isWanted || file.hasFault) removeFrom(suite, (child) => this.#homes.get(child) === file);
    this.#enter(undefined);
  }

  declared(test: Test): void {
    this.#describing.set(test, this.#probe?.describing());
  }

  /** What is declared after its file has loaded, as under `--delay`, has only Mocha's word for its file. */
  #homeOf(child: Test | Suite): TestFile | undefined {
    const outermost = outermostOf(child);
    const named = this.#files.get(outermost.file ?? "");
    const last = (): TestFile | undefined => [...this.#files.values()].findLast(({ isWanted }) => isWanted);
    return this.#homes.get(outermost) ?? (named?.isWanted ? named : last());
  }

  #followed(given: Test): Followed {
    const test = given.retriedTest() ?? given;
    const known = this.#tests.get(test);
    if (known) return known;
    const file = this.#homeOf(test) as TestFile;
    const followed = { id: String(file.tests.length), name: nameOf(test), test, file };
    this.#tests.set(test, followed);
    file.tests.push(followed);
    file.unlisted.push(followed);
    return followed;
  }

  /** A file's tests are listed only as it begins to run, so that one which a crash never let begin gets another turn. */
  #begin(file: TestFile | undefined): void {
    this.#endTest();
    this.#enter(file);
    const tests = (file?.unlisted.splice(0) ?? []).map(({ id, name, test, isLeftOut }) => {
      return { id, name, title: test.title, skipped: Boolean(isLeftOut || test.isPending()) };
    });
    if (tests.length > 0) this.#log({ type: "expected", tests });
  }

  #select(): void {
    const { suite, options } = this.mocha;
    const { grep, invert } = options as { grep?: RegExp; invert?: boolean };
    const isPassedOver = new Map(
      [...this.#files.values()].map((file) => [file, passesOver(this.#settings.passOver, file.spec.file)]),
    );
    keepTests(suite, (test) => {
      const { file, name } = this.#followed(test);
      return !isPassedOver.get(file)?.(name);
    });
    const kept = new Set(testsIn(suite));
    for (const each of this.#tests.values())
      each.isLeftOut = !kept.has(each.test) || (grep && grep.test(each.test.fullTitle()) === Boolean(invert));
  }

  follow(run: Run): void {
    // Mocha drops what an `.only` leaves out before it starts.
    for (const test of testsIn(this.mocha.suite)) this.#followed(test);
    run.on("start", () => this.#select());
    run.on("suite", (suite: Suite) => this.#beginSuite(suite));
    run.on("suite end", (suite: Suite) => this.#endSuite(suite));
    run.on("test", (test: Test) => this.#beginTest(test));
    run.on("hook", (hook: Runnable) => this.#beginHook(hook));
    run.on("hook end", () => this.#finishHook());
    run.on("retry", (test: Test) => Object.assign(this.#followed(test), { wasRetried: true }));
    run.on("pass", (test: Test) => this.#settle(test, { outcome: "passed" }));
    run.on("pending", (test: Test) => this.#settle(test, { outcome: "skipped" }));
    run.on("fail", (failed: Runnable, error: unknown) => this.#fail(failed, error));
    run.on("end", () => this.#end());
  }

  /** A test's or a hook's own code is about to run. */
  starting(runnable: Runnable): void {
    this.#isCalling = true;
    let top = runnable.parent;
    while (top?.parent) top = top.parent;
    if (top !== this.mocha.suite) return;
    this.#active = runnable;
    this.retimed(runnable);
  }

  /** Its function has returned, though a promise or a callback may still be due. */
  returned(): void {
    this.#isCalling = false;
  }

  retimed(runnable: Runnable): void {
    if (runnable === this.#active) this.#probe?.guard.allow(runnable.timeout() as number);
  }

  #beginSuite(suite: Suite): void {
    if (suite.root) return;
    this.#begin(this.#homeOf(suite));
    this.#suites.set(suite, this.#probe?.beginSuite(this.#suites.get(suite.parent as Suite)));
  }

  #endSuite(suite: Suite): void {
    this.#finishHook();
    this.#endTest();
    const frame = this.#suites.get(suite);
    if (frame) this.#probe?.endSuite(frame);
  }

  #hooksOf(file: TestFile, probe: Probe): Frame {
    if (!file.hooks) {
      file.hooks = probe.beginSuite();
      probe.endSuite(file.hooks);
    }
    return file.hooks;
  }

  /** A hook at the top level runs for the tests of every file. Only to those of its own is it more than a setup file's. */
  #beginHook(hook: Runnable): void {
    this.#finishHook();
    const probe = this.#probe;
    const suite = hook.parent as Suite;
    const home = this.#homes.get(hook);
    if ([...suite.getHooks("beforeEach"), ...suite.getHooks("afterEach")].includes(hook)) {
      if (suite.root && home !== this.#file) this.#endHook = probe?.beginSetupWork();
      return;
    }
    this.#endTest();
    if (!suite.root) return;
    const file = home?.tests.length ? home : undefined;
    this.#enter(file);
    if (!probe) return;
    const frame = file && probe.resumeSuite(this.#hooksOf(file, probe));
    this.#endHook = frame ? () => probe.endSuite(frame) : probe.beginSetupWork();
  }

  #finishHook(): void {
    this.#endHook?.();
    this.#endHook = undefined;
  }

  #beginTest(test: Test): void {
    this.#finishHook();
    const followed = this.#followed(test);
    if (followed === this.#open) {
      if (followed.running) this.#probe?.retryTest(followed.running);
      return;
    }
    const { id, name, file } = followed;
    this.#begin(file);
    this.#open = followed;
    if (!this.#probe) return;
    const hooks = this.#hooksOf(file, this.#probe);
    const parent = this.#suites.get(test.parent as Suite);
    followed.running = this.#probe.beginTest({ id, name, parent, declaredIn: this.#describing.get(followed.test) });
    followed.running.shared.push(hooks.own);
  }

  #logResult({ file, id, name }: Followed, result: Result): void {
    this.#log({ type: "result", spec: file.spec, id, name, ...result });
  }

  #settle(test: Test, given: Result): void {
    const followed = this.#followed(test);
    if (followed.result?.outcome === "failed") return;
    const flaky = followed.wasRetried && given.outcome === "passed";
    const result = { ...given, milliseconds: test.duration, ...(flaky && { flaky }) };
    const isLate = followed.result !== undefined;
    followed.result = result;
    if (followed !== this.#open && !isLate) this.#begin(followed.file);
    // A failure is told at once, as its hooks may end the process.
    if (followed !== this.#open || given.outcome === "failed") this.#logResult(followed, result);
    if (followed === this.#open && followed.running) this.#probe?.endBody(followed.running);
  }

  #fail(failed: Runnable, error: unknown): void {
    this.#finishHook();
    const open = this.#open;
    if (open?.running && isTimeout(error))
      this.#probe?.timedOut(open.running, this.#isCalling || this.#probe.guard.isBusy);
    const test = failed.type === "test" ? (failed as Test) : open?.test;
    if (test) this.#settle(test, { outcome: "failed", error: testErrorOf(this.#settings.root, error) });
    else if (failed.type === "hook") this.#fault("error", this.#file, `The ${failed.title} failed`, error);
    else this.#fault("error", this.#file, "An error was thrown outside any test", error);
  }

  #endTest(): void {
    const followed = this.#open;
    this.#open = undefined;
    if (!followed) return;
    const result = followed.result ?? { outcome: "no-result" };
    if (followed.running) this.#probe?.endTest(followed.running, result);
    else this.#logResult(followed, result);
  }

  #end(): void {
    this.#finishHook();
    this.#endTest();
    this.isOver = true;
    for (const file of this.#files.values()) {
      if (!file.isWanted || file.isOver) continue;
      this.#begin(file);
      this.#enter(undefined);
      const isOwner = this.#settings.ownerFiles.includes(file.spec.file);
      if (file.tests.length === 0 && !file.hasFault && !isOwner) this.#log({ type: "support", spec: file.spec });
    }
    this.#enter(undefined);
  }
}
