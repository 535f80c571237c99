// `pipenv run` and `pipenv shell` load the `.env` beside the Pipfile, so a project's tests may count on it.
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { readText } from "../../system/text.ts";

const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

/** `folders` are the suite's and those above it, nearest first. */
export function readPipenvVariables(folders: string[]): NodeJS.ProcessEnv {
  const { PIPENV_ACTIVE, PIPENV_DONT_LOAD_ENV, PIPENV_DOTENV_LOCATION } = process.env;
  const folder = folders.find((each) => isFile(join(each, "Pipfile")));
  const path = folder && resolve(folder, PIPENV_DOTENV_LOCATION ?? ".env");
  if (!path || PIPENV_ACTIVE || PIPENV_DONT_LOAD_ENV || !isFile(path)) return {};
  // Node 20 takes a line of blanks, or an indented comment, for the start of the next name.
  const written = parseEnv(readText(path).replace(/^[ \t]+(?=#|$)/gm, "")) as Record<string, string>;
  /** `PATH=${PATH}:bin` means the value from outside. */
  const expand = (name: string, within: string[]): string | undefined =>
    within.includes(name) || !Object.hasOwn(written, name)
      ? process.env[name]
      : written[name]?.replace(
          /\$\{(\w+)(?::-([^}]*))?\}/g,
          (_, inner, otherwise = "") => expand(inner, [...within, name]) ?? otherwise,
        );
  return Object.fromEntries(Object.keys(written).map((name) => [name, expand(name, [])]));
}
