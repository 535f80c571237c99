// Puts the instrumenter below every way in which a test process loads a module.
import fs from "node:fs";
import Module, { type LoadFnOutput } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Instrument, isOwnScript } from "../../../collect/module-cache.ts";
import { withInstrumented } from "./loaded.ts";
import { instrumentFor, type Options } from "./options.ts";

interface CommonJsModule {
  load(file: string): unknown;
  _compile(code: string, file: string, ...rest: unknown[]): unknown;
}
type SyncLoad = (url: string, context: object, next: (url: string, context: object) => LoadFnOutput) => LoadFnOutput;

/**
 * Compilers for `require` read the file themselves, or have Node read it, and hand `_compile` their output. So the
 * read is where a module is instrumented. `fs` is as it was before any of the module's code runs.
 */
function instrumentRequire(root: string, instrument: Instrument): void {
  const prototype = Module.prototype as unknown as CommonJsModule;
  const { load, _compile: compile } = prototype;
  let restore: (() => void) | undefined;

  prototype.load = function (file) {
    if (!isOwnScript(root, file)) return load.call(this, file);
    const read = fs.readFileSync;
    const undo = (): void => {
      if (fs.readFileSync === reading) fs.readFileSync = read;
    };
    const reading = ((path: string, options: "utf8") => {
      const text = read(path, options);
      if (path !== file || typeof text !== "string") return text;
      undo();
      return instrument(file, text) ?? text;
    }) as typeof read;
    fs.readFileSync = reading;
    restore = undo;
    try {
      return load.call(this, file);
    } finally {
      undo();
    }
  };
  // Node may have the text already, from looking for the names that a module exports.
  prototype._compile = function (code, file, ...rest) {
    if (!isOwnScript(root, file)) return compile.call(this, code, file, ...rest);
    restore?.();
    return compile.call(
      this,
      code.includes("globalThis.__proofline") ? code : (instrument(file, code) ?? code),
      file,
      ...rest,
    );
  };
}

/**
 * Before `registerHooks`, what a `require`d ES module imports passes no hook. Node opens each such file by its URL,
 * and gets an instrumented copy instead.
 */
function instrumentRequiredImports({ root, modules }: Options, instrument: Instrument): void {
  const prototype = Module.prototype as unknown as CommonJsModule;
  const compile = prototype._compile;
  prototype._compile = function (code, file, ...rest) {
    if (!isOwnScript(root, file) || !/^\s*(import|export)\b[^(]/m.test(code))
      return compile.call(this, code, file, ...rest);
    const open = fs.openSync;
    fs.openSync = (path, ...flags) => {
      const imported = path instanceof URL && path.protocol === "file:" ? fileURLToPath(path) : "";
      const text = isOwnScript(root, imported) && instrument(imported, fs.readFileSync(imported, "utf8"));
      if (!text) return open(path, ...flags);
      const copy = join(modules, `${process.pid}.copy`);
      fs.writeFileSync(copy, text);
      return open(copy, ...flags);
    };
    try {
      return compile.call(this, code, file, ...rest);
    } finally {
      fs.openSync = open;
    }
  };
}

export function instrumentLoads(launch: string, options: Options): void {
  const instrument = instrumentFor(launch, options);
  instrumentRequire(options.root, instrument);
  const { registerHooks } = Module as { registerHooks?(hooks: { load: SyncLoad }): unknown };
  if (!registerHooks) instrumentRequiredImports(options, instrument);
  if (options.needsThread) Module.register(options.hooks, { data: launch });
  else
    registerHooks?.({
      load(url, context, next) {
        const loaded = next(url, context);
        return loaded.format?.startsWith("module") ? withInstrumented(url, loaded, instrument) : loaded;
      },
    });
}
