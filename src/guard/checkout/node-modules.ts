// Lends installed dependencies to a clean checkout, without a way back to the working tree.

import {
  constants,
  copyFileSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
} from "node:fs";
import { join, sep } from "node:path";
import { makeLink } from "../../system/link.ts";

/** What tools keep there between runs may have come from uncommitted code. */
export const CACHE = /^\.(cache|vite|vite-temp|vitest|tmp)$/;

export interface Loan {
  /** A node_modules of the working tree, and its place in the checkout. */
  from: string;
  to: string;
}

function entriesOf(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => !CACHE.test(name))
    .flatMap((name) => {
      const holdsPackages = (name.startsWith("@") || name === ".bin") && existsSync(join(folder, name, "."));
      return holdsPackages ? readdirSync(join(folder, name)).map((inner) => join(name, inner)) : name;
    })
    .filter((entry) => existsSync(join(folder, entry)));
}

function inside(folder: string, path: string): string | undefined {
  return `${path}${sep}`.startsWith(`${folder}${sep}`) ? path.slice(folder.length) : undefined;
}

function replicate(from: string, to: string, moved: (real: string) => string): void {
  mkdirSync(to, { recursive: true });
  for (const entry of readdirSync(from, { withFileTypes: true }).filter(({ name }) => !CACHE.test(name))) {
    const source = join(from, entry.name);
    const copy = join(to, entry.name);
    if (entry.isDirectory()) replicate(source, copy, moved);
    else if (entry.isSymbolicLink() && existsSync(source)) makeLink(moved(realpathSync.native(source)), copy, source);
    else if (entry.isFile()) {
      try {
        linkSync(source, copy);
      } catch {
        // Another file system.
        copyFileSync(source, copy, constants.COPYFILE_FICLONE);
      }
    }
  }
}

/**
 * Where no package is a link into the working tree, each is lent by one symlink. Otherwise every file is hard-linked:
 * a package is loaded from its real path, and from there it would find the uncommitted workspace. Gives true then.
 */
export function lendNodeModules(all: readonly Loan[], workingTree: string, checkout: string): boolean {
  const loans = all
    .filter(({ to }) => !lstatSync(to, { throwIfNoEntry: false }))
    .map(({ from, to }) => ({ from: realpathSync.native(from), to }));
  const isWorkspace = (real: string): boolean =>
    inside(workingTree, real) !== undefined && loans.every(({ from }) => inside(from, real) === undefined);
  function moved(real: string): string {
    const home = [...loans, { from: workingTree, to: checkout }].find(({ from }) => inside(from, real) !== undefined);
    return home ? home.to + inside(home.from, real) : real;
  }
  const linksBack = loans.some(({ from }) =>
    entriesOf(from).some((entry) => isWorkspace(realpathSync.native(join(from, entry)))),
  );
  for (const { from, to } of loans) {
    if (linksBack) replicate(from, to, moved);
    else for (const entry of entriesOf(from)) makeLink(join(from, entry), join(to, entry));
  }
  return linksBack;
}
