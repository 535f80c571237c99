import { lstatSync, readdirSync, type Stats } from "node:fs";

/** Visits all below `folder`, and follows no link. Paths have `/`. A folder is entered where `visit` gives true. */
export function walk(folder: string, visit: (path: string, stats: Stats) => boolean, prefix = ""): void {
  let names: string[];
  try {
    names = readdirSync(`${folder}/${prefix}`);
  } catch {
    // It went meanwhile or was closed to us, so its files count as removed.
    return;
  }
  for (const name of names) {
    const stats = statsAt(`${folder}/${prefix}${name}`);
    if (stats && visit(prefix + name, stats) && stats.isDirectory()) walk(folder, visit, `${prefix}${name}/`);
  }
}

export function statsAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** No program can set the time of change. But a new hard link to a file moves it too, so there it says nothing. */
export function stampOf({ size, mode, ino, nlink, mtimeMs, ctimeMs }: Stats): string {
  return `${size} ${mode} ${ino} ${mtimeMs} ${nlink > 1 ? "" : ctimeMs}`;
}

/** Where one of two stamps lacks the time of change, the rest decides. */
export function isSameStamp(one: string | undefined, other: string | undefined): boolean {
  if (one === undefined || other === undefined) return one === other;
  return (
    one === other || (one.endsWith(" ") && other.startsWith(one)) || (other.endsWith(" ") && one.startsWith(other))
  );
}
