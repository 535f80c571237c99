// The place where a command leaves its coverage. It is empty before each command, so what is there afterwards is new.
import { copyFileSync, existsSync, lstatSync, mkdirSync, rmSync, statSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { messageOf, UsageError } from "../../model/errors.ts";

const NOT_COVERAGE =
  /\.([cm]?[jt]sx?|lua|py|go|rb|php|java|kt|cs|c|cc|cpp|h|rs|sh)$|(^|[\\/])(package|proofline\.config)\.json$/;
/** Our Lua hook writes what ran while a module was loading to a second file. */
export const LOADING = ".loading";

export function refuseAsCoverage(root: string, written: string): void {
  const isFolder = statSync(resolve(root, written), { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder && !NOT_COVERAGE.test(written)) return;
  throw new UsageError(
    `--coverage ${written} is ${isFolder ? "a folder" : "a file of the project"}. Name the one file that the command writes; it is removed before each run.`,
  );
}

function move(from: string, to: string): boolean {
  if (!lstatSync(from, { throwIfNoEntry: false })) return false;
  const isFile = existsSync(from) && statSync(from).isFile();
  // Copied, as the two may be on different disks.
  if (isFile) copyFileSync(from, to);
  rmSync(from);
  return isFile;
}

/**
 * Clears the place, and gives the function that moves what the command left to `kept`. That one tells whether there was
 * anything. If not, the file that was there before is put back, unread.
 */
export function clearPlace(root: string, written: string, kept: string): () => boolean {
  const place = resolve(root, written);
  const guarded = <T>(act: () => T): T => {
    try {
      return act();
    } catch (error) {
      const cause = messageOf(error).replaceAll(place, relative(root, place));
      throw new UsageError(`${written} cannot be replaced: ${cause}. Give --coverage a file that can be written.`);
    }
  };
  const hadOne = guarded(() => {
    mkdirSync(dirname(place), { recursive: true });
    rmSync(place + LOADING, { force: true });
    return move(place, `${kept}.before`);
  });
  return () =>
    guarded(() => {
      move(place + LOADING, kept + LOADING);
      const isThere = move(place, kept);
      if (!isThere && hadOne) move(`${kept}.before`, place);
      return isThere;
    });
}
