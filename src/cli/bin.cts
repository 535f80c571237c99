#!/usr/bin/env node
// CommonJS, because starting Node's module loader alone costs a third of the time that a hook may add.
const [command, hook, ...rest] = process.argv.slice(2);

/** Runs a bundle from V8's compiled code, which the first call on each version of Node leaves beside it. */
function runCompiled(path: string): void {
  const { readFileSync, renameSync, writeFileSync } = require("node:fs") as typeof import("node:fs");
  const { Script } = require("node:vm") as typeof import("node:vm");
  const source = readFileSync(path);
  const cache = `${path}.${process.version}-${process.arch}.cache`;
  let cachedData: Buffer | undefined;
  try {
    // V8 checks only the length of the source, so the cache starts with the source that it was made from.
    const kept = readFileSync(cache);
    if (source.equals(kept.subarray(0, source.length))) cachedData = kept.subarray(source.length);
  } catch {
    // This is the first call.
  }
  const code = `(function (require, __filename) {${source}\n})`;
  const script = new Script(code, { filename: path, cachedData });
  script.runInThisContext()(require, path);
  if (cachedData && !script.cachedDataRejected) return;
  try {
    // All of it: V8 would keep only the functions that this call ran, and other kinds of call would compile theirs each time.
    const { setFlagsFromString } = require("node:v8") as typeof import("node:v8");
    setFlagsFromString("--no-lazy");
    const whole = new Script(code, { filename: cache });
    setFlagsFromString("--lazy");
    writeFileSync(`${cache}.${process.pid}`, Buffer.concat([source, whole.createCachedData()]));
    renameSync(`${cache}.${process.pid}`, cache);
  } catch {
    // A read-only install only starts more slowly.
  }
}

if (command === "hook" && rest.length === 0 && (hook === "pre-tool" || hook === "stop")) {
  try {
    runCompiled(`${__dirname}/../agents/hooks/${hook}.cjs`);
  } catch (error) {
    // A launcher has its own copy to fall back on. Without one, a call that was not checked must not run.
    if (require.main !== module) throw error;
    console.error(`proofline hook ${hook} could not start: ${(error as Error).message}. Install Proofline again.`);
    process.exitCode = hook === "stop" ? 1 : 2;
  }
} else if (command === "merge" || command === "run") {
  require(`./${command}.cjs`);
} else {
  void import("./main.ts");
}
