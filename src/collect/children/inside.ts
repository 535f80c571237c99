// Runs first in each Node process and thread that a test starts. It changes no module's text.
import { mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { isAbsolute, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { BroadcastChannel, isMainThread, threadId } from "node:worker_threads";
import { keptTextPath } from "../v8/kept-texts.ts";
import { takeHandover } from "./intercept.ts";
import { type Began, beganIn, countersIn, FLUSH_SIGNAL, runName, textsIn, unseenMark } from "./layout.ts";
import { endedMark, measureChildren, type Place, requestPath } from "./measure.ts";

const require = createRequire(process.execPath);
const HOOKS = /--(import|(experimental-)?loader)\b/;

function entryOfProcess(): string | undefined {
  try {
    const isEvaluated = process.execArgv.some((flag) => /^(-e|-p|-pe|--eval|--print)\b/.test(flag));
    return isEvaluated ? undefined : require.resolve(resolve(process.argv[1] as string));
  } catch {
    return undefined;
  }
}

/** V8's counters are offsets into the text that ran, which only V8 has where a loader compiled it. */
function keepCompiledTexts({ folder }: Place): void {
  const { Session } = process.getBuiltinModule("node:inspector");
  const session = new Session();
  const scripts = new Map<string, string>();
  // It stays connected, as V8 drops its block counters when a debugger leaves.
  session.connect();
  session.on("Debugger.scriptParsed", ({ params: { url, scriptId } }) => {
    const file = url.startsWith("file:") ? fileURLToPath(url) : url;
    if (isAbsolute(file) && !/[\\/]node_modules[\\/]/.test(file)) scripts.set(scriptId, file);
  });
  session.post("Debugger.enable");
  session.post("Debugger.setSkipAllPauses", { skip: true });
  mkdirSync(textsIn(folder), { recursive: true });
  for (const [scriptId, file] of scripts) {
    session.post("Debugger.getScriptSource", { scriptId }, (error, script) => {
      const text = error ? undefined : script.scriptSource;
      if (text !== undefined && statSync(file, { throwIfNoEntry: false })?.size !== Buffer.byteLength(text))
        writeFileSync(keptTextPath(textsIn(folder), file, text.length), text);
    });
  }
}

/** A thread does not heed a NODE_V8_COVERAGE of its own. This gives a function that writes what Node would have. */
function countInThread({ folder }: Place): () => void {
  const session = new (process.getBuiltinModule("node:inspector").Session)();
  let taken = 0;
  session.connect();
  session.post("Profiler.enable");
  session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  return () =>
    session.post("Profiler.takePreciseCoverage", (error, counters) => {
      if (error) return;
      const result = counters.result.map((script) => ({
        ...script,
        url: isAbsolute(script.url) ? pathToFileURL(script.url).href : script.url,
      }));
      mkdirSync(countersIn(folder), { recursive: true });
      const name = `coverage-${process.pid}-${String(taken++).padStart(6, "0")}-${threadId}.json`;
      writeFileSync(join(countersIn(folder), name), JSON.stringify({ result }));
    });
}

/** What goes wrong here leaves the child as one that was not seen, and must not show in it. */
const quietly = (work: () => void) => (): void => {
  try {
    work();
  } catch {
    // The launch's folder is gone where the child outlived the run.
  }
};

function follow(place: Place, entry: string | undefined, nodeOptions = ""): void {
  const { folder } = place;
  const run = runName(process.pid, threadId);
  const writeThreads = isMainThread ? undefined : countInThread(place);
  const loaders = (): unknown[] => Object.values(require.extensions);
  const plainLoaders = loaders();
  const children = measureChildren(
    () => ({ ...place, above: [...(place.above ?? []), process.pid] }),
    quietly(() => writeFileSync(unseenMark(folder), "")),
  );
  function beforeCounters(): void {
    const isCompiled = loaders().some((each) => !plainLoaders.includes(each));
    if (isCompiled || HOOKS.test(`${nodeOptions} ${process.execArgv}`)) keepCompiledTexts(place);
  }
  const flush = quietly(() => {
    beforeCounters();
    // Whoever asks a process asks all those of its folder.
    if (isMainThread) children.flushThreads();
    else children.flush();
    (writeThreads ?? process.getBuiltinModule("node:v8").takeCoverage)();
    rmSync(requestPath(folder, run), { force: true });
  });
  if (!isMainThread) {
    const channel = new BroadcastChannel(requestPath(folder, run));
    channel.onmessage = flush;
    channel.unref();
  } else if (process.platform !== "win32") process.on(FLUSH_SIGNAL, flush);
  process.on(
    "exit",
    quietly(() => {
      writeFileSync(endedMark(folder, run), "");
      beforeCounters();
      children.flush();
      writeThreads?.();
    }),
  );
  const began: Began = { entry, named: process.argv.slice(1, 50).map((arg) => resolve(arg.slice(0, 500))) };
  mkdirSync(beganIn(folder), { recursive: true });
  writeFileSync(join(beganIn(folder), run), JSON.stringify(began));
}

export function followChild(): void {
  const handover = takeHandover<Place>();
  if (!handover) return;
  const { message, entry, nodeOptions } = handover;
  quietly(() => follow(message, isMainThread ? entryOfProcess() : entry, nodeOptions))();
  delete require.cache[message.preload];
}
