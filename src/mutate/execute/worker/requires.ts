// `require` goes straight to Node, past any runner's transform and module registry.
import fs from "node:fs";
import Module from "node:module";
import type { Setup } from "./protocol.ts";

interface Loader {
  _cache: Record<string, unknown>;
  prototype: { load(file: string): unknown; _compile(code: string, file: string, ...rest: unknown[]): unknown };
}

export function isProjectFile(path: string): boolean {
  return !/[\\/]node_modules[\\/]|\.node$/.test(path);
}

/**
 * Gives `require` the compiled text, where it reads the file: that is below any loader that strips types. Gives a
 * function that makes it forget the project's modules.
 */
export function serveRequires({ compiled }: Setup): () => void {
  const { _cache: cache, prototype } = Module as unknown as Loader;
  const { load, _compile: compile } = prototype;
  const read = fs.readFileSync;
  const before = new Set(Object.keys(cache));
  let loading: string | undefined;

  prototype.load = function (file) {
    loading = file;
    return load.call(this, file);
  };
  fs.readFileSync = function (this: unknown, path: string, ...rest: []) {
    const copy = path === loading ? compiled[path] : undefined;
    return read.call(this, copy ?? path, ...rest);
  } as typeof read;
  prototype._compile = function (code, file, ...rest) {
    loading = undefined;
    // An `import` of CommonJS has read the file already.
    const copy = compiled[file];
    return compile.call(this, copy && code === read(file, "utf8") ? read(copy, "utf8") : code, file, ...rest);
  };

  return () => {
    for (const [path, module] of Object.entries(cache) as [string, { parent?: { children?: unknown[] } }][]) {
      if (before.has(path) || !isProjectFile(path)) continue;
      delete cache[path];
      if (module.parent?.children) module.parent.children = [];
    }
  };
}
