import { existsSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import { UsageError } from "../model/errors.ts";

export const isDeno: boolean = "Deno" in globalThis;

export function programsOnPath(name: string): string[] {
  const file = process.platform === "win32" ? `${name}.exe` : name;
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, file)).filter((path) => existsSync(path));
}

/** The Node that runs a project's tests: this one, or under Deno the one on the PATH. */
export function nodePath(runner: string): string {
  // Where there is no Node, Deno puts a link to itself on the PATH under that name.
  const isReal = (path: string): boolean =>
    realpathSync.native(path) !== realpathSync.native(process.execPath) && !path.includes("node_compat_bin");
  const found = isDeno ? programsOnPath("node").find(isReal) : process.execPath;
  if (found) return found;
  throw new UsageError(`${runner} runs on Node, and there is none on the PATH. Install Node, or use --runner deno.`);
}
