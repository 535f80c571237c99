// A test may not load native code or read the project, so nothing can be instrumented in its process. All is
// instrumented here, and compiled by Deno itself with the project's options. What any test file may load is made ahead
// and put in one file. The test files themselves are made while Deno runs the first of them, as it leaves a core idle.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { Instrumenter } from "../../../collect/instrument/instrumenter.ts";
import type { Resolver } from "../../../collect/instrument/resolve.ts";
import type { ConfigsOf } from "../config.ts";
import { PACK_FILE, type PackIndex } from "./options.ts";

interface Module {
  file: string;
  code: string;
}

const FILES_AT_ONCE = 1500;
const MOST_TEST_FILES_AT_ONCE = 8;
/** Deno compiles each batch of this many characters while the next is being instrumented. */
const BATCH = 200_000;
/** Those that change the output. The others name files, or are for the type check, which sees the originals. */
const EMIT_OPTION =
  /^(jsx(?!ImportSourceTypes)|experimentalDecorators|emitDecoratorMetadata|verbatimModuleSyntax|useDefineForClassFields)/;

/** The map stays in a file, which Deno reads only for a stack trace. One inline is decoded in every isolate. */
function compiledAt(path: string, file: string): string {
  const { version, names, mappings } = JSON.parse(readFileSync(`${path}.map`, "utf8"));
  const map = `${path}.json`;
  writeFileSync(map, JSON.stringify({ version, names, mappings, sources: [pathToFileURL(file).href] }));
  return `${readFileSync(path, "utf8")}\n//# sourceMappingURL=${pathToFileURL(map).href}\n`;
}

function transpile(
  { deno, signal }: PackRequest,
  cwd: string,
  names: string[],
): Promise<{ failed: boolean; stderr: string }> {
  const flags = ["--quiet", "--no-remote", "--no-npm", "--no-lock", "--source-map=separate", "--outdir=out"];
  return new Promise((resolve) => {
    execFile(deno, ["transpile", ...flags, ...names], { cwd, signal }, (error, _stdout, stderr) =>
      resolve({ failed: error !== null, stderr }),
    );
  });
}

/** A module that Deno rejects is left out. It then runs as written, or fails as it would without us. */
async function compile(request: PackRequest, compilerOptions: string, modules: Module[]): Promise<Module[]> {
  const folder = mkdtempSync(join(dirname(request.folder), "deno-"));
  writeFileSync(join(folder, "deno.json"), `{"compilerOptions":${compilerOptions}}`);
  let left = modules.map((module, index) => {
    const extension = extname(module.file);
    writeFileSync(join(folder, index + extension), module.code);
    return {
      file: module.file,
      name: index + extension,
      output: join(folder, "out", `${index}${extension.replace(/[jt]sx?$/, "js")}`),
    };
  });
  const compiled: Module[] = [];
  while (left.length > 0) {
    const names = left.slice(0, FILES_AT_ONCE).map((each) => each.name);
    const { failed, stderr } = await transpile(request, folder, names);
    const done = new Set(left.filter(({ output }) => existsSync(`${output}.map`)));
    for (const { file, output } of done) compiled.push({ file, code: compiledAt(output, file) });
    const rejected = failed ? left.find((each) => !done.has(each) && stderr.includes(`/${each.name}`)) : undefined;
    if (done.size === 0 && !rejected) throw new Error(`deno transpile failed: ${stderr}`);
    left = left.filter((each) => !done.has(each) && each !== rejected);
  }
  return compiled;
}

export interface PackRequest {
  deno: string;
  /** Where the texts go. Those that are there already are used again. */
  folder: string;
  instrumenter: Instrumenter;
  configsOf: ConfigsOf;
  resolverOf(file: string): Resolver;
  /** Aborted once Deno has ended, and needs no more. */
  signal: AbortSignal;
}

/** A test's process never sees half of it. */
function publish(path: string, content: string | Buffer): void {
  writeFileSync(`${path}.draft`, content);
  renameSync(`${path}.draft`, path);
}

async function instrumentAll(request: PackRequest, files: string[]): Promise<Module[]> {
  const { instrumenter, configsOf, resolverOf } = request;
  const ready: (Module[] | Promise<Module[]>)[] = [];
  const byOptions = new Map<string, Module[]>();
  let waiting = 0;
  function compileWaiting(): void {
    for (const [options, modules] of byOptions) {
      const compiled = compile(request, options, modules);
      // Its failure is told below, unless another comes first.
      compiled.catch(() => {});
      ready.push(compiled);
    }
    byOptions.clear();
    waiting = 0;
  }
  for (const file of files) {
    const code = instrumenter.prepare(file, readFileSync(file, "utf8"))?.finish(resolverOf(file))?.code;
    if (code === undefined) continue;
    if (/\.[cm]?js$/.test(file)) {
      ready.push([{ file, code }]);
      continue;
    }
    const entries = configsOf(dirname(file))
      .toReversed()
      .flatMap((config) => Object.entries(config.compilerOptions ?? {}));
    const options = JSON.stringify(Object.fromEntries(entries.filter(([name]) => EMIT_OPTION.test(name))));
    const group = byOptions.get(options) ?? [];
    byOptions.set(options, group);
    group.push({ file, code });
    waiting += code.length;
    if (waiting < BATCH) continue;
    compileWaiting();
    // Batches that are done give back their pipes.
    await setImmediate();
  }
  compileWaiting();
  return (await Promise.all(ready)).flat();
}

export async function packModules(request: PackRequest, files: string[]): Promise<PackIndex> {
  const path = join(request.folder, PACK_FILE);
  if (existsSync(path)) return JSON.parse(readFileSync(`${path}.json`, "utf8"));
  mkdirSync(request.folder, { recursive: true });
  const index: PackIndex = {};
  let offset = 0;
  const texts = (await instrumentAll(request, files)).map(({ file, code }) => {
    const bytes = Buffer.from(code);
    index[file] = [offset, bytes.length];
    offset += bytes.length;
    return bytes;
  });
  writeFileSync(`${path}.json`, JSON.stringify(index));
  publish(path, Buffer.concat(texts));
  return index;
}

/**
 * Writes each test file's text under its name in `names`, in the order given, and in ever larger batches. An isolate
 * waits for its own, so one that cannot be made is written empty, and runs as it is.
 */
export async function writeTestFiles(request: PackRequest, names: Map<string, string>): Promise<void> {
  const { signal } = request;
  const pathOf = (file: string): string => join(request.folder, names.get(file) as string);
  const left = [...names.keys()].filter((file) => !existsSync(pathOf(file)));
  try {
    for (let size = 1; left.length > 0 && !signal.aborted; size = Math.min(2 * size, MOST_TEST_FILES_AT_ONCE)) {
      const batch = left.slice(0, size);
      const texts = new Map((await instrumentAll(request, batch)).map(({ file, code }) => [file, code]));
      for (const file of left.splice(0, size)) publish(pathOf(file), texts.get(file) ?? "");
      await setImmediate();
    }
  } catch (error) {
    if (signal.aborted) return;
    for (const file of left) publish(pathOf(file), "");
    throw error;
  }
}
