// Lines for the system's shell, in which a user's file name or argument is only ever a value.

import { delimiter, join } from "node:path";
import { UsageError } from "../../model/errors.ts";
import { foldersUpFrom } from "../paths.ts";

export const isWindows: boolean = process.platform === "win32";

/** One word for `sh`, or for cmd.exe. */
export function quoted(word: string, forCmd: boolean = isWindows): string {
  if (!forCmd) return `'${word.replaceAll("'", "'\\''")}'`;
  if (/["%!\r\n]/.test(word)) throw new UsageError(`${word} cannot be passed safely through cmd.exe. Rename it.`);
  return `"${word}"`;
}

/** With the project's own programs first on the PATH, as in an npm script. */
export function environmentFor(root: string, env: NodeJS.ProcessEnv = process.env): NodeJS.ProcessEnv {
  const folders = foldersUpFrom(root);
  const name = Object.keys(env).find((each) => each.toUpperCase() === "PATH") ?? "PATH";
  const path = [...folders.map((folder) => join(folder, "node_modules/.bin")), env[name]].join(delimiter);
  return { ...env, [name]: path };
}
