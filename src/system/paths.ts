import path, { type PlatformPath } from "node:path";

/** With `/` between its parts. A path that may have been written on Windows is read with `path.win32`. */
export function slashed(given: string, { sep }: PlatformPath = path): string {
  return given.replaceAll(sep, "/");
}

/** The way from a folder to a file, as reports and evidence spell it. */
export function relativePath(from: string, to: string, platform: PlatformPath = path): string {
  return slashed(platform.relative(from, to), platform);
}

/** The folder itself, then each one above it. */
export function foldersUpFrom(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

/** Whether a path is the folder or lies in it. On Windows, another drive has no way from it. */
export function isInside(folder: string, given: string, platform: PlatformPath = path): boolean {
  const way = relativePath(folder, given, platform);
  return !/^\.\.(\/|$)/.test(way) && !platform.isAbsolute(way);
}
