// A workspace is no sandbox: its packages are links, and a process can write anywhere. So we look at what it must not touch.
import { fstatSync, type Stats } from "node:fs";
import { join } from "node:path";
import { stampOf, statsAt } from "../../../system/stamp.ts";
import { isLeftByTools, listOwnFiles } from "./copy-tree.ts";
import { walk } from "./walk.ts";

export interface Outside {
  /** The top of the user's working tree. */
  top: string;
  /** More of its files than git lists: the ignored ones that were copied. */
  copied: readonly string[];
  /** Files and folders that links lead to, such as node_modules. */
  linked: readonly string[];
  /** By full path. We write there ourselves. */
  isOurs(path: string): boolean;
}

/** In one place. A link may lead to a whole disk. */
const MOST_FILES = 500_000;

/** Written by `tee`, `nohup` or an open editor, and read by no test. */
const NOISE = /(\.(log|out|sw[po])|~|(^|\/)(log|out)[^/]*\.txt)$/;

export type Stamps = Map<string, string>;

/** A new hard link to a file moves its time of change, so there that says nothing. */
const withoutChangeTime = (stamp: string): string => stamp.slice(0, stamp.lastIndexOf(" ") + 1);

/** Where one of two stamps lacks the time of change, the rest decides. */
function isSameStamp(one = "", other = ""): boolean {
  return one === other || one === withoutChangeTime(other) || other === withoutChangeTime(one);
}

/** Tells the files that we print to, such as the one in `proofline agent write > notes.txt`. */
export function ownStreams(): (stats: Stats | undefined) => boolean {
  const streams = [1, 2].flatMap((descriptor) => {
    try {
      return fstatSync(descriptor);
    } catch {
      return [];
    }
  });
  return (stats) => streams.some(({ ino, dev }) => ino === stats?.ino && dev === stats.dev);
}

export function stampOutside({ top, copied, linked, isOurs }: Outside): Stamps {
  const stamps: Stamps = new Map();
  const isOwnStream = ownStreams();
  function note(path: string, stats = statsAt(path)): void {
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return;
    if (!isOwnStream(stats)) stamps.set(path, stats.nlink > 1 ? withoutChangeTime(stampOf(stats)) : stampOf(stats));
  }
  for (const path of new Set([...listOwnFiles(top), ...copied]))
    if (!NOISE.test(path) && !isOurs(join(top, path))) note(join(top, path));
  for (const place of new Set([...linked, join(top, ".git/hooks")])) {
    note(place);
    const name = place.endsWith("node_modules") ? "node_modules/" : "";
    let left = MOST_FILES;
    walk(place, (path, stats) => {
      if (left-- <= 0 || isLeftByTools(name + path)) return false;
      note(`${place}/${path}`, stats);
      return !stats.isDirectory() || !isOurs(`${place}/${path}`);
    });
  }
  return stamps;
}

export function changedOutside(before: Stamps, after: Stamps): string[] {
  const added = [...after.keys()].filter((path) => !before.has(path));
  return [...[...before.keys()].filter((path) => !isSameStamp(before.get(path), after.get(path))), ...added].sort();
}
