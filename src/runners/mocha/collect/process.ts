// Runs first in each of Mocha's processes, and puts a Lifecycle around the run that it makes.
import { isMainThread } from "node:worker_threads";
import { logOnce, openLog } from "../../../collect/log-writer.ts";
import { instrumentLoads } from "../../../collect/node-loading/loaders.ts";
import { readOptions } from "../../../collect/node-loading/options.ts";
import { outsideCalls } from "../../../collect/probe/call-stack.ts";
import { installProbe } from "../../../collect/probe/probe.ts";
import { LAUNCH_VARIABLE, readSettings } from "../../../collect/settings.ts";
import { delayOptimizer } from "../../../system/optimizer.ts";
import { restoreNodeOptions } from "../../../system/preload.ts";
import { missingFault } from "../../internals.ts";
import { isParallel } from "../command.ts";
import { loadInternals, type MochaClass, missingIn, SCRIPTS } from "../internals.ts";
import { type Context, Lifecycle } from "./lifecycle.ts";
import { planRun } from "./plan.ts";
import { type Order, readOrder, readTask, type Task } from "./task.ts";

/** A process that a test starts gets the environment that it would get without us. */
function hideFromChildren({ nodeOptions }: Task): void {
  delete process.env[LAUNCH_VARIABLE];
  restoreNodeOptions(nodeOptions);
}

/** A test may run a Mocha of its own, which is left alone. */
function followRuns(Mocha: MochaClass, context: Context, order: Order, task: Task): void {
  const { loadFilesAsync, run } = Mocha.prototype;
  let current: Lifecycle | undefined;

  Mocha.prototype.loadFilesAsync = async function (...args) {
    if (current && !(this.isWorker && current.isOver)) return loadFilesAsync.apply(this, args);
    hideFromChildren(task);
    current = new Lifecycle(this, context);
    const files = this.isWorker ? this.files : order.load;
    const wanted = new Set(order.run);
    this.lazyLoadFiles(true);
    for (const file of files) {
      this.files = [file];
      await current.load(file, wanted.has(file), () => loadFilesAsync.apply(this, args));
    }
    this.files = files;
  };
  Mocha.prototype.run = function (done) {
    if (!current && isParallel(this.options)) this.files = order.load;
    const running = run.call(this, done);
    if (current?.mocha === this) current.follow(running);
    return running;
  };

  const { addTest } = Mocha.Suite.prototype;
  Mocha.Suite.prototype.addTest = function (test) {
    current?.declared(test);
    return addTest.call(this, test);
  };
  const { run: runOne, timeout } = Mocha.Runnable.prototype;
  Mocha.Runnable.prototype.run = function (done) {
    current?.starting(this);
    const result =
      context.settings.trace === undefined ? runOne.call(this, done) : outsideCalls(() => runOne.call(this, done));
    current?.returned();
    return result;
  };
  Mocha.Runnable.prototype.timeout = function (...args) {
    const result = timeout.apply(this, args);
    if (args.length > 0) current?.retimed(this);
    return result;
  };
}

export function followProcess(): void {
  const launch = process.env[LAUNCH_VARIABLE];
  const script = process.argv[1] ?? "";
  // Preloads also run in threads, and in what a global setup starts.
  if (!launch || !isMainThread || !Object.values(SCRIPTS).some((pattern) => pattern.test(script))) return;
  const task = readTask(launch);
  const settings = readSettings(launch);
  // Before the probe, so that Mocha's own timers are not taken for a test's.
  const mocha = loadInternals(task.folder);
  const missing = missingIn(mocha);
  if (missing.length > 0) {
    logOnce(launch, missingFault("Mocha", missing));
    process.exit(1);
  }
  if (SCRIPTS.command.test(script)) {
    const { order, args, startsAgain } = planRun(launch, settings, task, mocha);
    if (order.run.length === 0) process.exit(0);
    process.argv.splice(2, Number.POSITIVE_INFINITY, ...args);
    if (startsAgain) return;
  }

  const isPlain = settings.rerun === "plain";
  if (!isPlain) {
    delayOptimizer();
    instrumentLoads(launch, readOptions(launch));
  }
  const probe = isPlain ? undefined : installProbe(launch, settings.trace);
  // For what a global teardown runs.
  process.on("exit", () => probe?.pauseFile());
  followRuns(mocha.Mocha, { settings, probe, log: probe?.log ?? openLog(launch) }, readOrder(launch), task);
}
