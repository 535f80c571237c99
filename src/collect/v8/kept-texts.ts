// V8's counters are offsets into a text that Node does not keep. Where a tool compiles a file itself and hands the
// result to `vm` or to `require`, a preload keeps that text in a folder.
import { createHash } from "node:crypto";
import { existsSync, statSync, writeFileSync } from "node:fs";
import Module, { syncBuiltinESMExports } from "node:module";
import { isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import vm from "node:vm";

export const TEXTS_VARIABLE = "PROOFLINE_TEXTS";

export function keptTextPath(folder: string, file: string, length: number): string {
  return join(folder, `${createHash("sha256").update(file).digest("hex").slice(0, 32)}-${length}`);
}

type Options = string | { filename?: string; identifier?: string } | undefined;

export function keepTexts(folder: string): void {
  // Tests may replace these.
  const files = { existsSync, statSync, writeFileSync };

  function keep(text: unknown, options: Options): void {
    try {
      const name = typeof options === "string" ? options : (options?.filename ?? options?.identifier ?? "");
      const file = name.startsWith("file:") ? fileURLToPath(name) : name;
      if (typeof text !== "string" || !isAbsolute(file) || /[\\/]node_modules[\\/]/.test(file)) return;
      const path = keptTextPath(folder, file, text.length);
      if (files.statSync(file).size !== Buffer.byteLength(text) && !files.existsSync(path))
        files.writeFileSync(path, text);
    } catch {
      // The file is then named as one whose counters cannot be placed.
    }
  }

  /** `at` is the position of the argument that names the file. The text comes first. */
  function watch(host: object, name: string, at: number): void {
    const original: unknown = Reflect.get(host, name);
    if (typeof original !== "function") return;
    const watched = new Proxy(original, {
      apply(target, self, args) {
        keep(args[0], args[at]);
        return Reflect.apply(target, self, args);
      },
      construct(target, args, newTarget) {
        keep(args[0], args[at]);
        return Reflect.construct(target, args, newTarget) as object;
      },
    });
    Reflect.set(host, name, watched);
  }

  for (const name of ["Script", "SourceTextModule", "runInThisContext"]) watch(vm, name, 1);
  for (const name of ["compileFunction", "runInContext", "runInNewContext"]) watch(vm, name, 2);
  watch(Module.prototype, "_compile", 1);
  syncBuiltinESMExports();
}
