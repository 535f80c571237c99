import { lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { whyNotInside } from "./inside.ts";

/** Writes a file under `root`, through no link, or removes it. Gives what was there. */
export function placeFile(root: string, path: string, content: string | Buffer | undefined): Buffer | undefined {
  const outside = whyNotInside(path);
  if (outside) throw new Error(`${path} cannot be written: ${outside}.`);
  const parts = path.split("/");
  for (let depth = 1; depth < parts.length; depth++) {
    const folder = parts.slice(0, depth).join("/");
    const stats = lstatSync(join(root, folder), { throwIfNoEntry: false });
    if (!stats) mkdirSync(join(root, folder));
    else if (!stats.isDirectory()) throw new Error(`${path} cannot be written: ${folder} is a link or a file.`);
  }
  const file = join(root, path);
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new Error(`${path} cannot be written: it is a link or a folder.`);
  const old = stats && readFileSync(file);
  rmSync(file, { force: true });
  if (content !== undefined) writeFileSync(file, content, { flag: "wx" });
  return old;
}
