import { groupBy } from "../model/lists.ts";
import type { Count } from "../model/primitives.ts";
import type { State } from "../model/words.ts";

export interface Leaf {
  path: string;
  state: State;
  lines: Count;
}

/** A folder with its sums, or one file. */
export interface Branch<File extends Leaf> {
  name: string;
  path: string;
  lines: Count;
  /** How many files are in each state. */
  states: Record<State, number>;
  children: Branch<File>[];
  file?: File;
}

function branchOf<File extends Leaf>(files: readonly File[], path: string, name: string): Branch<File> {
  const start = path === "" ? 0 : path.length + 1;
  // Searching from one past the start keeps an absolute path's first slash in its first name.
  const steps = groupBy(files, (file) => file.path.slice(0, file.path.indexOf("/", start + 1) + 1));
  const children = [...steps].flatMap(([folder, members]): Branch<File>[] =>
    folder === ""
      ? members.map((file) => ({
          ...sumsOf([file]),
          name: file.path.slice(start),
          path: file.path,
          children: [],
          file,
        }))
      : [branchOf(members, folder.slice(0, -1), folder.slice(start, -1))],
  );
  const [only] = children;
  if (only && !only.file && children.length === 1) return { ...only, name: name ? `${name}/${only.name}` : only.name };
  return { ...sumsOf(files), name, path, children };
}

function sumsOf(files: readonly Leaf[]): Pick<Branch<Leaf>, "lines" | "states"> {
  const sums = {
    lines: { covered: 0, total: 0 },
    states: { measured: 0, zero: 0, "not-run": 0, "collection-failed": 0 },
  };
  for (const { lines, state } of files) {
    sums.lines.covered += lines.covered;
    sums.lines.total += lines.total;
    sums.states[state]++;
  }
  return sums;
}

export function isUnder(path: string, folder: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}

/** The files under `folder`. A folder that holds only another folder is joined with it, as `src/app`. */
export function folderTree<File extends Leaf>(files: readonly File[], folder = ""): Branch<File> {
  const inside = files.filter((file) => file.path !== folder && isUnder(file.path, folder));
  return branchOf(inside, folder, "");
}
