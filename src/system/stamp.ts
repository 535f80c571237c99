// Tells that a file was written, without reading it.
import { lstatSync, type Stats } from "node:fs";

/** Any write changes it, as no program can set the time of the last change, which comes last. */
export function stampOf({ ino, size, mode, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mode} ${mtimeMs} ${ctimeMs}`;
}

/** It follows no link. */
export function statsAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Empty for a file that is not there. */
export function readStamp(path: string): string {
  const stats = statsAt(path);
  return stats ? stampOf(stats) : "";
}
