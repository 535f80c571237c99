// The probe lives in the test process. Instrumented code reports to it what runs; the runner's own folder tells it which
// file, suite and test is at work. It writes each test's facts to the log as that test ends.

import { type Log, openLog } from "../log-writer.ts";
import type { ExpectedTest, Ref, Result, Spec, TestEnd } from "../records.ts";
import { apply, parse } from "./built-ins.ts";
import { BusyLoopGuard } from "./busy-loop.ts";
import { stepsFor } from "./call-stack.ts";
import * as contacts from "./contacts.ts";
import { flushChildren, livingChildren, watchEscapes } from "./escapes.ts";
import { noteLaunch } from "./files.ts";
import {
  activeRecorders,
  closeAllFrames,
  closeFrame,
  divertTo,
  type Frame,
  isLingering,
  loading,
  openFrame,
  settleHits,
  shareWith,
} from "./frames.ts";
import { hitFor, latestHits, listenToHits, productModules } from "./hits.ts";
import { forgetLeaks, noteLeftBehind, takeLeaks, watchReplacement } from "./leaks.ts";
import { noteTestBody, noteTestCode } from "./origin.ts";
import { OwnValuesWatch } from "./own-values.ts";
import { forgetPending, Pending, watchTimers } from "./pending.ts";
import { type Hit, PROBE_GLOBAL, type ProbeGlobal, type Step, type Tell, type TestModule } from "./protocol.ts";
import { filesRead } from "./reads.ts";
import { bracketed } from "./setup-hooks.ts";
import { sharedChildren } from "./shared-children.ts";
import { EVALUATION_NOTE, hideProbesFromText, mayHoldProductText } from "./source-text.ts";
import { modulePaths, servingPaths } from "./support.ts";
import { type Callback, type LifecycleListener, tellFor } from "./tell.ts";
import { isTraced, Tracer } from "./trace.ts";
import { WorkRecorder } from "./work-recorder.ts";

export type { Frame };

export interface RunningTest {
  id: string;
  frame: Frame;
  shared: WorkRecorder[];
  pending: Pending;
  /** The folders of the children that were running as it began. */
  living: string[];
  inBody: boolean;
  /** Assertions that were known only by their callee's value. */
  unplaced: number;
  site?: Ref;
  timeout?: TestEnd["timeout"];
  tracer?: Tracer;
  ownValues?: OwnValuesWatch;
  /** Set by the runner: one of its subtests was skipped. */
  skippedSome?: boolean;
}

export interface TestStart {
  id: string;
  name: string;
  /** Its suite, from `beginSuite`, or the frame of the test that it is a subtest of. */
  parent?: Frame;
  /** What `describing()` gave when the test was declared. */
  declaredIn?: Frame;
}

const PATH_LENGTH = 24;

const lineageOf = (frame: Frame | undefined): WorkRecorder[] => (frame ? [frame.own, ...lineageOf(frame.parent)] : []);

export class Probe implements ProbeGlobal {
  readonly guard: BusyLoopGuard;
  readonly log: Log;
  readonly #trace: string | undefined;
  #spec: Spec = { file: "" };
  /** The test file itself has begun, so its setup files are over. */
  #isInSpec = false;
  /** Opens when test code first runs. Until then, all that happens is loading. */
  #top: Frame | undefined;
  #fileWork = new WorkRecorder("file");
  /** For a file that imports the product for its effects: that counts for all of its tests. */
  #imports = new WorkRecorder("hook");
  #fixtures = new WorkRecorder("hook");
  #describing: Frame | undefined;
  /** The `describe` bodies in which each site declared a test, where the runner cannot tell. */
  readonly #declared = new Map<string, Set<Frame | undefined>>();
  /** The open frame behind each value of `#describing`. */
  readonly #bodies = new WeakMap<Frame, Frame>();
  #running: RunningTest[] = [];
  /** Recorders that may still get entries before the file ends. */
  #unwritten: WorkRecorder[] = [];
  readonly #paused = new Map<string, { fileWork: WorkRecorder; imports: WorkRecorder }>();
  /** Test code has run text which may be the product's. */
  #hasEvaluated = false;
  /** Where files take turns: the work of setup files and of their hooks, outside any test. */
  #outside: WorkRecorder | undefined;

  constructor(log: Log, trace: string | undefined) {
    this.log = log;
    this.#trace = trace;
    this.guard = new BusyLoopGuard(log, () => {
      for (const test of this.#running) test.timeout ??= { kind: "busy-loop", path: latestHits(PATH_LENGTH) };
    });
    listenToHits({
      loadChanges: (module, begins) => {
        settleHits();
        if (begins && this.#running.length > 0) contacts.loadInTest(module.effects);
      },
      ticks: () => this.guard.check(),
    });
  }

  product(key: string, paths: string[], points: number, effects: boolean): Hit {
    for (const path of paths) contacts.probedPaths.set(path, effects);
    modulePaths.set(key, paths);
    return hitFor(key, points, effects);
  }

  tests(module: string): Tell {
    const parsed = parse(module) as TestModule;
    if (this.#trace !== undefined) noteTestCode(parsed.path);
    return tellFor(parsed, this.#listener);
  }

  steps(key: string): Step {
    return stepsFor(key, () => this.#running.flatMap((test) => test.tracer ?? []));
  }

  /** Whether every test at work is the one with this frame, or a subtest of it. */
  #isAlone({ own }: Frame): boolean {
    return this.#running.every(({ frame }) => frame.openChildren > 0 || lineageOf(frame).includes(own));
  }

  /** The test at work, where that is certain. */
  #lone(): RunningTest | undefined {
    const leaves = this.#running.filter((test) => test.frame.openChildren === 0);
    return leaves.length === 1 ? leaves[0] : undefined;
  }

  #topFrame(): Frame {
    this.#top ??= openFrame({ own: this.#fileWork });
    return this.#top;
  }

  #open(kind: "describe" | "hook", parent: Frame | undefined, childrenLeft?: number): Frame {
    const own = new WorkRecorder(kind);
    this.#unwritten.push(own);
    return openFrame({ own, parent: parent ?? this.#topFrame(), childrenLeft });
  }

  #write(...recorders: WorkRecorder[]): void {
    settleHits();
    for (const recorder of recorders) {
      const work = recorder.take();
      if (work) this.log(work);
    }
  }

  readonly #listener: LifecycleListener = {
    top: (module) => {
      this.#topFrame();
      this.#isInSpec ||= module.path === this.#spec.file;
      if (module.path === this.#spec.file) this.log({ type: "instrumented", key: module.key });
      if (contacts.beginTestModule(module)) this.#imports.contacts.add("loaded-module");
    },
    describe: (body) => {
      const declaredIn = this.#describing;
      return new Proxy(body, { apply: (_, self, args) => this.#describe(declaredIn, body, self, args) });
    },
    hook: (module, body) => (this.#isInSpec ? body : bracketed(body, () => this.#beginSetupHook(module))),
    plan: () => {
      for (const recorder of [...activeRecorders(), this.#lone()?.frame.own]) if (recorder) recorder.planned = true;
    },
    isInBody: () => this.#running.length > 0 && this.#lone()?.inBody !== false,
    ownStatement: (mustBeQuiet) => {
      const test = this.#lone();
      if (!test) return;
      test.ownValues ??= new OwnValuesWatch();
      test.ownValues.next(mustBeQuiet);
    },
    ownMock: (mock, ownCalls) => this.#lone()?.ownValues?.askOf(mock, ownCalls),
    body: (module, site, takesFixtures) => {
      if (this.#trace !== undefined) noteTestBody([module.key, site]);
      shareWith(undefined);
      divertTo(undefined);
      const test = this.#lone();
      if (!test) return;
      test.site ??= [module.key, site];
      test.inBody = true;
      for (const frame of this.#declared.get(`${module.key}${site}`) ?? []) test.shared.push(...lineageOf(frame));
      if (takesFixtures) test.shared.push(this.#fixtures);
      for (const { test: id, what } of takeLeaks()) this.log({ type: "leak", id, what });
    },
    declare: ({ key }, site) => {
      this.#declared.set(
        `${key}${site}`,
        (this.#declared.get(`${key}${site}`) ?? new Set<Frame | undefined>()).add(this.#describing),
      );
    },
    fixture: () => shareWith(this.#fixtures),
    unplacedAssertion: () => {
      const isSetup = activeRecorders().includes(this.#fileWork);
      for (const test of isSetup ? [] : this.#running) test.unplaced++;
    },
    loop: () => this.guard.check(),
    evaluate: () => {
      if (!mayHoldProductText()) return;
      contacts.contact("ignored-code");
      // What the top level defines in this way, any test of the file may call.
      if (activeRecorders().includes(this.#fileWork)) this.#imports.contacts.add("ignored-code");
      if (!this.#hasEvaluated) this.log({ type: "note", message: EVALUATION_NOTE });
      this.#hasEvaluated = true;
    },
    replace: (find) => {
      const test = this.#lone();
      if (test?.inBody) watchReplacement(test.id, find);
    },
  };

  #beginSetupHook({ path }: TestModule): (() => void) | undefined {
    return contacts.isImportedBy(this.#spec.file, path) ? undefined : this.beginSetupWork();
  }

  /** A setup file's hook begins, and ends with what this gives. Its work joins that of the file's top level. With several tests at once, nobody can say what is the hook's. */
  beginSetupWork(): (() => void) | undefined {
    const test = this.#lone();
    if (this.#running.length > 0 && !test) return undefined;
    const recorder = this.#fileWork;
    const { expects } = recorder;
    divertTo(recorder);
    return () => {
      divertTo(undefined);
      if (test) test.frame.own.expects += recorder.expects - expects;
      contacts.beginStep(true);
    };
  }

  /** Runners call a `describe` body at once or later, so the body around it may be open or long over. */
  #describe(declaredIn: Frame | undefined, body: Callback, self: unknown, args: unknown[]): unknown {
    const outer = this.#describing;
    const frame = this.#open("describe", (outer && this.#bodies.get(outer)) ?? this.#lone()?.frame);
    const declared = { ...frame, parent: declaredIn };
    const end = (): void => {
      closeFrame(frame);
      if (this.#describing === declared) this.#describing = outer;
    };
    this.#bodies.set(declared, frame);
    this.#describing = declared;
    let result: unknown;
    try {
      result = apply(body, self, args);
      return result instanceof Promise ? result.finally(end) : result;
    } finally {
      if (!(result instanceof Promise)) end();
    }
  }

  #logStart(): void {
    this.log({ type: "file", spec: this.#spec, pid: process.pid, probed: true });
    this.guard.allow();
    // This file may use whatever another file's child loads or reads.
    loading.children.push(...livingChildren());
  }

  beginFile(spec: Spec): void {
    this.#spec = spec;
    this.#isInSpec = false;
    this.#logStart();
    contacts.resetContacts();
  }

  /**
   * For a runner that loads all of its files before it runs any: turns to a file, for the first time or again.
   * What ran outside any file counts for each as its top level does.
   */
  resumeFile(spec: Spec): void {
    const paused = this.#paused.get(spec.file);
    this.#outside ??= this.#fileWork;
    this.#spec = spec;
    this.#isInSpec = paused !== undefined;
    this.#fileWork = paused?.fileWork ?? new WorkRecorder("file");
    this.#imports = paused?.imports ?? new WorkRecorder("hook");
    this.#paused.set(spec.file, { fileWork: this.#fileWork, imports: this.#imports });
    this.#logStart();
  }

  /** Leaves the file for none. What its tests left under way is still theirs. */
  pauseFile(isOver = false): void {
    if (this.#top) closeFrame(this.#top);
    this.#top = undefined;
    this.#write(loading, this.#fileWork, this.#imports, ...this.#unwritten);
    this.#unwritten = this.#unwritten.filter(isLingering);
    if (isOver) this.#logEnd();
    this.#spec = { file: "" };
    this.#isInSpec = false;
    this.#fileWork = this.#outside ?? this.#fileWork;
    this.#imports = new WorkRecorder("hook");
  }

  /** The `describe` body that is running, to be passed to `beginTest` for a test declared now. */
  describing(): Frame | undefined {
    return this.#describing;
  }

  /** Lists tests before they run, so that silence about one is visible. It may be called again for more. */
  expectTests(tests: ExpectedTest[]): void {
    this.log({ type: "expected", tests });
    this.#write(loading, this.#fileWork, this.#imports, ...this.#unwritten.filter((each) => each.kind === "describe"));
  }

  /** From here to `endSuite`, what happens before its first child and after its last is the work of its hooks. */
  beginSuite(parent?: Frame, children?: number): Frame {
    contacts.beginStep(true);
    return this.#open("hook", parent, children);
  }

  /** More work of a suite's hooks, for runners that do other things between them. End the frame that it gives. */
  resumeSuite({ own, parent }: Frame): Frame {
    contacts.beginStep(true);
    return openFrame({ own, parent });
  }

  endSuite(suite: Frame): void {
    closeFrame(suite);
    this.guard.allow();
    this.#write(suite.own);
  }

  /** Call it before the test's `beforeEach` hooks, and `guard.allow` with each timeout that applies. */
  beginTest({ id, name, parent = this.#topFrame(), declaredIn }: TestStart): RunningTest {
    divertTo(undefined);
    const maybe = new WorkRecorder("widened");
    const frame = openFrame({ own: new WorkRecorder("own"), maybe, parent });
    const shared = [maybe, this.#imports, ...lineageOf(parent), ...lineageOf(declaredIn)];
    if (this.#outside) shared.push(this.#outside);
    const test: RunningTest = {
      id,
      frame,
      shared,
      pending: new Pending(),
      living: livingChildren(),
      inBody: false,
      unplaced: 0,
    };
    if (this.#trace !== undefined && isTraced(this.#trace, this.#spec.file, name))
      test.tracer = new Tracer(() => this.#isAlone(frame));
    this.#running.push(test);
    this.#unwritten.push(maybe);
    contacts.beginStep(true);
    // Hooks have run by now, and their work must outlive a crash in this test.
    this.#write(
      loading,
      ...lineageOf(parent).filter((recorder) => recorder.kind === "hook" || recorder.kind === "own"),
    );
    this.log({ type: "start", id });
    return test;
  }

  /** The runner tries the test again. Only the last try's assertions count. */
  retryTest(test: RunningTest): void {
    test.frame.own.forgetAssertions();
    test.unplaced = 0;
    test.timeout = undefined;
  }

  /** The test's own callback is over, and its `afterEach` hooks are next. */
  endBody(test: RunningTest): void {
    test.inBody = false;
    test.ownValues?.next(false);
    this.guard.release();
  }

  /** Call it as the timeout strikes, before hooks clear away what the test was waiting for. */
  timedOut(test: RunningTest, wasBusy: boolean): void {
    const { clock } = globalThis.setTimeout as { clock?: { countTimers?(): number } };
    const kind = wasBusy ? "busy-loop" : test.pending.waitsFor((clock?.countTimers?.() ?? 0) > 0);
    test.timeout ??= { kind, path: latestHits(PATH_LENGTH) };
  }

  /** `expects` is how often the runner saw `expect` called, where it counts that. */
  endTest(test: RunningTest, result: Result, expects = 0): void {
    const { id, frame, shared, site, timeout, tracer, skippedSome } = test;
    test.ownValues?.next(false);
    shareWith(undefined);
    closeFrame(frame, test.pending.end());
    this.#running = this.#running.filter((each) => each !== test);
    this.guard.release();
    contacts.endLateMocks();
    noteLeftBehind();
    const unseenAssertions = test.unplaced + Math.max(0, expects - frame.own.expects - (frame.maybe?.expects ?? 0));
    const children = sharedChildren(test.living, [frame.own, ...shared]);
    shared.push(...children);
    this.#write(
      frame.own,
      ...children,
      ...shared.filter((recorder) => recorder === frame.maybe || recorder === this.#fixtures),
    );
    const others = [...new Set(shared)].filter((recorder) => recorder !== frame.own);
    // A test is credited with what its subtests do.
    const above = lineageOf(frame.parent);
    const outers = this.#running.filter((each) => above.includes(each.frame.own));
    const outer = outers.at(-1);
    if (outer && skippedSome) outer.skippedSome = true;
    if (outer) for (const recorder of [frame.own, ...others]) outer.shared.push(recorder);
    const ids = {
      own: frame.own.id,
      shared: others.map((recorder) => recorder.id),
      // One with no site of its own is a `describe`, whose work is that of hooks.
      parents: outers.filter((each) => each.site).map((each) => each.frame.own.id),
      skippedSome,
      ownValues: test.ownValues?.holds,
      serving: servingPaths.size > 0 ? [...servingPaths] : undefined,
    };
    this.log({ type: "end", id, ...result, ...ids, unseenAssertions, site, timeout, trace: tracer?.end() });
  }

  /** For a file that declares no tests and is one itself: its top level is that test's own work. */
  endScript(id: string, result: Result): void {
    this.log({ type: "end", id, ...result, own: this.#fileWork.id, shared: [this.#imports.id], unseenAssertions: 0 });
  }

  #logEnd(): void {
    flushChildren();
    const unprobed = [...contacts.usedPaths].filter((path) => !contacts.probedPaths.has(path));
    this.log({ type: "file-end", loaded: [...productModules.keys()], unprobed, read: [...filesRead] });
  }

  endFile(): void {
    closeAllFrames();
    this.#write(loading, this.#fileWork, this.#imports, this.#fixtures, ...this.#unwritten);
    this.#logEnd();
    this.#top = undefined;
    this.#describing = undefined;
    this.#running = [];
    this.#unwritten = [];
    this.#fileWork = new WorkRecorder("file");
    this.#imports = new WorkRecorder("hook");
    forgetLeaks();
    forgetPending();
  }
}

/** The probe of this process or context, made on first use. It must exist before any instrumented module loads. */
export function installProbe(launch: string, trace: string | undefined): Probe {
  const installed = Reflect.get(globalThis, PROBE_GLOBAL) as Probe | undefined;
  if (installed) return installed;
  const probe = new Probe(openLog(launch), trace);
  Object.defineProperty(globalThis, PROBE_GLOBAL, { value: probe });
  contacts.noteEnvironment();
  noteLaunch(launch);
  hideProbesFromText();
  watchTimers();
  watchEscapes(launch);
  return probe;
}
