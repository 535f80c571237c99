import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { UsageError } from "../model/errors.ts";

export const isDeno: boolean = "Deno" in globalThis;

export function programOnPath(name: string): string | undefined {
  const file = process.platform === "win32" ? `${name}.exe` : name;
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, file)).find((path) => existsSync(path));
}

/** The Node that runs a project's tests: this one, or under Deno the one on the PATH. */
export function nodePath(runner: string): string {
  const found = isDeno ? programOnPath("node") : process.execPath;
  if (found) return found;
  throw new UsageError(`${runner} runs on Node, and there is none on the PATH. Install Node, or use --runner deno.`);
}
