// What the stop hook remembers of softened tests, and how it sees that a look at them is out of date.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readStamp, verdictPath } from "../last-verdict.ts";

export interface Notice {
  /** The same when its line moves. */
  key: string;
  file: string;
  text: string;
}

export interface Look {
  /** Test files, settings and folders, each with its stamp. A folder ends in `/`, and one of tests in `/*`. */
  watched: [path: string, stamp: string][];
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

/** A folder goes by the names in it, as its own times change with each save of any file. */
export function readWatched(root: string, path: string): string {
  const isOfTests = path.endsWith("/*");
  if (!isOfTests && !path.endsWith("/")) return readStamp(`${root}/${path}`);
  try {
    const names = readdirSync(`${root}/${isOfTests ? path.slice(0, -1) : path}`);
    return (isOfTests ? names : names.filter((name) => MAY_MATTER.test(name))).join("/");
  } catch {
    return "";
  }
}
