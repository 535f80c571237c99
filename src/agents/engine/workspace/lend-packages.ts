import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Layout } from "../../../guard/checkout/layout.ts";
import { lendNodeModules } from "../../../guard/checkout/node-modules.ts";
import { makeLink } from "../../../system/link.ts";
import { isInside } from "../../../system/paths.ts";
import { walk } from "./walk.ts";

export interface Lent {
  /** Where a write to a package of the workspace would end up. */
  linked: string[];
  /** Folders of the workspace that hold every package's files, too many to keep a copy of. */
  replicas: string[];
}

const MANIFEST = /(^|\/)(package\.json|deno\.jsonc?|pyproject\.toml)$/;

/** Such as those of `npm link`. */
function packagesElsewhere(folder: string, top: string): string[] {
  const places: string[] = [];
  walk(folder, (path, stats) => {
    const link = join(folder, path);
    if (stats.isSymbolicLink() && existsSync(link)) places.push(realpathSync.native(link));
    return /^@[^/]*$/.test(path);
  });
  return places.filter((place) => !isInside(folder, place) && !isInside(top, place) && !isInside(place, top));
}

/** `files` are those of the copy, and `project` is the project's folder in it. */
export function lendPackages(top: string, layout: Layout, project: string, files: readonly string[]): Lent {
  const folders = [...new Set([".", project, ...files.filter((path) => MANIFEST.test(path)).map(dirname)])];
  const loans = Object.values(layout.loansFor(folders)).flat();
  const replicas = lendNodeModules(loans, top, layout.checkout) ? loans.map(({ to }) => to) : [];
  const linked = loans.map(({ from }) => realpathSync.native(from));
  linked.push(...linked.flatMap((folder) => packagesElsewhere(folder, top)));
  for (const path of folders.flatMap((folder) => [join(folder, ".venv"), join(folder, "venv")])) {
    if (!existsSync(join(top, path, "pyvenv.cfg"))) continue;
    makeLink(join(top, path), join(layout.checkout, path));
    linked.push(realpathSync.native(join(top, path)));
  }
  return { linked, replicas };
}
