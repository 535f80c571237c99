// What the stop hook remembers of softened tests, and how it sees that a look at them is out of date.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readStamp } from "../../../system/stamp.ts";
import { verdictPath } from "../last-verdict.ts";

export interface Notice {
  /** The same when its line moves. */
  key: string;
  file: string;
  text: string;
}

/** A test file, a setting or a folder. A folder ends in `/`, one of tests in `/*`, and both have names. */
export type Watched = [path: string, stamp: string, names?: string];

export interface Look {
  watched: Watched[];
  notices: Notice[];
}

/** A folder, or what may be a test or a setting. */
const MAY_MATTER = /test|spec|\.(config|e2e|cy)\.|^[^.]*$/i;

export const statePath = (root: string, name: "look" | "told"): string =>
  join(dirname(verdictPath(root)), `softened-${name}.json`);

export function readState<State>(root: string, name: "look" | "told"): State | undefined {
  try {
    return JSON.parse(readFileSync(statePath(root, name), "utf8"));
  } catch {
    return undefined;
  }
}

function readNames(root: string, folder: string): string | undefined {
  try {
    const names = readdirSync(`${root}/${folder.replace(/\*$/, "")}`);
    return (folder.endsWith("*") ? names : names.filter((name) => MAY_MATTER.test(name))).join("/");
  } catch {
    return undefined;
  }
}

const stampAt = (root: string, path: string): string =>
  readStamp(`${root}/${path.endsWith("/*") ? path.slice(0, -1) : path}`);

export function readWatched(root: string, path: string): Watched {
  return /\/\*?$/.test(path) ? [path, stampAt(root, path), readNames(root, path)] : [path, stampAt(root, path)];
}

/** A folder's stamp changes with each save of any file in it, so its names have the last word. */
export function isAsItWas(root: string, watched: Watched): boolean {
  return (
    stampAt(root, watched[0]) === watched[1] ||
    (typeof watched[2] === "string" && readNames(root, watched[0]) === watched[2])
  );
}
