// Puts the project into a scratch folder.
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { layOut } from "../../../guard/checkout/layout.ts";
import { readHidden } from "../../../guard/lock/hidden.ts";
import { tryGit } from "../../../system/git.ts";
import { isInside, relativePath } from "../../../system/paths.ts";
import { statsAt } from "../../../system/stamp.ts";
import { copyTree, isLeftByTools } from "./copy-tree.ts";
import { lendPackages } from "./lend-packages.ts";
import { type Outside, ownStreams } from "./outside.ts";
import { makeRepository } from "./own-repository.ts";
import { walk } from "./walk.ts";

export interface WorkspaceOptions {
  /** By path from the project's folder. Hidden tests are left out in any case. */
  leaveOut?: (path: string) => boolean;
  /** It holds nothing of the project, for an agent that must see only its prompt. */
  empty?: boolean;
  /** Changes outside it are not looked for, as where a running product writes its own files there. */
  unwatched?: boolean;
  /** It holds this commit's files in place of the working tree's, less what its own lock hides too. */
  commit?: string;
}

export interface Places {
  project: string;
  out: string;
  scratch: string;
  /** For our own copies, which the agent is not shown. */
  store: string;
}

export interface Furnished {
  root: string;
  top: string;
  outside: Outside;
  /** Folders of packages in the workspace that are watched as the outside is. */
  replicas: string[];
  /** By path from the scratch folder. */
  isWiped(path: string): boolean;
  resetRepository(): void;
}

export function furnish({ project, out, scratch, store }: Places, options: WorkspaceOptions): Furnished {
  const { empty, leaveOut, commit } = options;
  const top = realpathSync.native(tryGit(project, ["rev-parse", "--show-toplevel"]) ?? project);
  const layout = layOut(top, scratch);
  const copy = layout.checkout;
  const prefix = (!empty && relativePath(top, project)) || ".";
  const root = join(copy, prefix);
  const ours = [isInside(out, project) ? join(out, "agent") : out, scratch, store];
  const isOurs = (file: string): boolean => ours.some((folder) => `${file}${sep}`.startsWith(`${folder}${sep}`));
  mkdirSync(root, { recursive: true });
  if (empty) {
    const outside = { top, copied: [], linked: [], isOurs };
    return { root, top: copy, outside, replicas: [], isWiped: isLeftByTools, resetRepository: () => {} };
  }

  const hides = [...new Set([top, project])].map((folder) => ({ folder, hidden: readHidden(folder, { commit }) }));
  const isOwnStream = ownStreams();
  const leavesOut = (path: string): boolean => {
    const file = join(top, path);
    // It may hold the link to the page.
    if (isOwnStream(statsAt(file))) return true;
    const isHidden = hides.some(({ folder, hidden }) => hidden?.isHidden(relativePath(folder, file)));
    return isOurs(file) || isHidden || leaveOut?.(relativePath(project, file)) === true;
  };
  const linked = copyTree(top, copy, leavesOut, commit);
  const copied: string[] = [];
  walk(copy, (path) => copied.push(path) > 0);
  const isRepository = existsSync(join(top, ".git"));
  const resetRepository = isRepository ? makeRepository(copy, store) : () => {};
  const lent = lendPackages(top, layout, prefix, copied);
  // A folder of this name may as well be source.
  const isReport =
    isRepository && !existsSync(join(root, "coverage")) && tryGit(project, ["check-ignore", "coverage/"]) !== undefined;
  const report = isReport ? relativePath(scratch, join(root, "coverage")) : undefined;
  return {
    root,
    top: copy,
    outside: { top, copied, linked: [...linked, ...lent.linked, ...lent.replicas], isOurs },
    replicas: lent.replicas,
    isWiped: (path) => path === report || isLeftByTools(path),
    resetRepository,
  };
}
