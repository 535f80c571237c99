// `require` goes straight to Node, past any runner's transform, so the modules that it loads are instrumented here.
import Module, { createRequire } from "node:module";
import type { Instrumenter } from "./instrument/instrumenter.ts";
import { readSettings } from "./settings.ts";

type Compile = (this: unknown, code: string, file: string, ...rest: unknown[]) => unknown;

/** `instrumenterFile` is the built `instrumenter.entry.cjs`. It is loaded on first need, as most processes never need it. */
export function instrumentRequires(launch: string, root: string, instrumenterFile: string): void {
  const prototype = Module.prototype as unknown as { _compile?: Compile };
  const compile = prototype._compile;
  if (!compile) return;
  let instrumenter: Instrumenter | undefined;
  let isLoadingOurs = false;

  function instrumented(code: string, file: string): string {
    if (isLoadingOurs || !file.startsWith(root) || /[\\/]node_modules[\\/]/.test(file.slice(root.length))) return code;
    isLoadingOurs = true;
    try {
      const built = createRequire(instrumenterFile)(instrumenterFile) as { Instrumenter: typeof Instrumenter };
      instrumenter ??= new built.Instrumenter(readSettings(launch));
      return instrumenter.instrument(file, code)?.code ?? code;
    } finally {
      isLoadingOurs = false;
    }
  }
  prototype._compile = function (code, file, ...rest) {
    return compile.call(this, instrumented(code, file), file, ...rest);
  };
}
