// A test may not load native code or read the project, so nothing can be instrumented in its process. All is
// instrumented ahead, compiled by Deno itself with the project's options, and put in one file.
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { Instrumenter } from "../../../collect/instrument/instrumenter.ts";
import type { Resolver } from "../../../collect/instrument/resolve.ts";
import type { ConfigsOf } from "../config.ts";
import type { PackIndex } from "./options.ts";

interface Module {
  file: string;
  code: string;
}

const FILES_AT_ONCE = 1500;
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

function transpile(deno: string, cwd: string, names: string[]): Promise<{ failed: boolean; stderr: string }> {
  const flags = ["--quiet", "--no-remote", "--no-npm", "--no-lock", "--source-map=separate", "--outdir=out"];
  return new Promise((resolve) => {
    execFile(deno, ["transpile", ...flags, ...names], { cwd }, (error, _stdout, stderr) =>
      resolve({ failed: error !== null, stderr }),
    );
  });
}

/** A module that Deno rejects is left out. It then runs as written, or fails as it would without us. */
async function compile(deno: string, work: string, compilerOptions: string, modules: Module[]): Promise<Module[]> {
  const folder = mkdtempSync(join(work, "deno-"));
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
    const { failed, stderr } = await transpile(deno, folder, names);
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
  /** Where the pack goes. One that is there already is used again. */
  path: string;
  files: string[];
  instrumenter: Instrumenter;
  configsOf: ConfigsOf;
  resolverOf(file: string): Resolver;
}

export async function packModules(request: PackRequest): Promise<PackIndex> {
  const { deno, path, files, instrumenter, configsOf, resolverOf } = request;
  if (existsSync(path)) return JSON.parse(readFileSync(`${path}.json`, "utf8"));
  const ready: (Module[] | Promise<Module[]>)[] = [];
  const byOptions = new Map<string, Module[]>();
  let waiting = 0;
  function compileWaiting(): void {
    for (const [options, modules] of byOptions) {
      const compiled = compile(deno, dirname(path), options, modules);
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

  const index: PackIndex = {};
  let offset = 0;
  const texts = (await Promise.all(ready)).flat().map(({ file, code }) => {
    const bytes = Buffer.from(code);
    index[file] = [offset, bytes.length];
    offset += bytes.length;
    return bytes;
  });
  writeFileSync(`${path}.json`, JSON.stringify(index));
  writeFileSync(`${path}.draft`, Buffer.concat(texts));
  renameSync(`${path}.draft`, path);
  return index;
}
