// `require` goes straight to Node, past any runner's transform, so the modules that it loads are instrumented here.
import Module, { createRequire } from "node:module";
import { readSettings } from "./settings.ts";

type Compile = (this: unknown, code: string, file: string, ...rest: unknown[]) => unknown;

type Ours = typeof import("./instrument/for-node.ts");

/** `instrumenterFile` is the built `instrumenter.entry.cjs`. It is loaded on first need, as most processes never need it. */
export function instrumentRequires(
  launch: string,
  root: string,
  instrumenterFile: string,
  isWanted = (): boolean => true,
): void {
  const prototype = Module.prototype as unknown as { _compile?: Compile };
  const compile = prototype._compile;
  if (!compile) return;
  let instrument: ReturnType<Ours["instrumentForNode"]> | undefined;
  let isLoadingOurs = false;

  function instrumented(code: string, file: string): string {
    if (
      isLoadingOurs ||
      !isWanted() ||
      !file.startsWith(root) ||
      /[\\/]node_modules[\\/]/.test(file.slice(root.length))
    )
      return code;
    isLoadingOurs = true;
    try {
      instrument ??= (createRequire(instrumenterFile)(instrumenterFile) as Ours).instrumentForNode(
        readSettings(launch),
      );
      return instrument.after(file, code) ?? code;
    } finally {
      isLoadingOurs = false;
    }
  }
  prototype._compile = function (code, file, ...rest) {
    return compile.call(this, instrumented(code, file), file, ...rest);
  };
}
