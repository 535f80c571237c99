import { copyFileSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";

/**
 * Without special rights Windows makes no symlink, only a junction, and that must lead to a folder. A file is copied.
 * `source` is what `target` will be like, where that is still to be made.
 */
export function makeLink(
  target: string,
  path: string,
  source: string = target,
  platform: string = process.platform,
): void {
  mkdirSync(dirname(path), { recursive: true });
  if (platform === "win32" && !statSync(source).isDirectory()) copyFileSync(source, path);
  else symlinkSync(target, path, "junction");
}
