import { ANONYMOUS, isAnonymous } from "../model/anonymous.ts";
import { shortName } from "../model/combine/functions.ts";
import type { FileEvidence } from "../model/file-evidence.ts";
import { groupBy } from "../model/lists.ts";
import { fileLevelTargets, unmirroredTarget } from "./file-level.ts";
import { type Conventions, familyOf, type Owner, ownerOf, withoutExtension } from "./owner-path.ts";

export interface OwnerFile extends Owner {
  /** Indexes into `files`: those that its target names. More than one where only the extension differs. */
  files: number[];
  /** Indexes into all files' functions in turn. More than one for a getter and its setter, or overloads. */
  functions: number[];
}

export interface Ownership {
  /** By the owner file's path. */
  ownerFiles: Map<string, OwnerFile>;
  /** By a file-level owner's path: indexes into `files`. */
  fileLevel: Map<string, number[]>;
  /** For each file, its file-level owners. */
  ownersOfFile: string[][];
  /** For each function, its owner files, or where it has none, the file-level owners. */
  ownersOfFunction: string[][];
  /** For each file, the index of its first function. */
  firstFunction: number[];
}

/** A lookup of a file's functions by the name in an owner file's path. */
function finderFor({ path, functions, functionsFrom }: FileEvidence): (name: string) => number[] {
  const nameAt = (index: number): string => functions[index]?.name ?? "";
  const exact = groupBy(functions.keys(), nameAt);
  const isNamed = (index: number): boolean => functionsFrom === "input" || !isAnonymous(nameAt(index));
  // Tools name functions their own way, and the `M` of Lua's `M.total` is private to the module.
  const loose = functionsFrom === "input" || path.endsWith(".lua");
  const short = groupBy(loose ? [...functions.keys()].filter(isNamed) : [], (index) => shortName(nameAt(index)));
  const dotted = (name: string): string => `.${name.replace(/(?<=\w)\(.*$/s, "").replace(/::?|#/g, ".")}`;
  return (name) => {
    if (name === ANONYMOUS && functionsFrom === "source")
      return [...functions.keys()].filter((index) => isAnonymous(nameAt(index)));
    const found = exact.get(name);
    if (found) return found;
    const alike = (short.get(shortName(name)) ?? []).filter((index) => {
      const theirs = dotted(nameAt(index));
      const ours = dotted(name);
      return theirs.endsWith(ours) || ours.endsWith(theirs);
    });
    return new Set(alike.map((index) => dotted(nameAt(index)))).size === 1 ? alike : [];
  };
}

/** Who owns what, from paths alone. */
export function ownershipOf(
  files: readonly FileEvidence[],
  testPaths: Iterable<string>,
  conventions: Conventions,
): Ownership {
  const byTarget = groupBy(files.keys(), (index) => withoutExtension((files[index] as FileEvidence).path));
  const kin = (target: string, family: string): number[] =>
    (byTarget.get(target) ?? []).filter((index) => familyOf((files[index] as FileEvidence).path) === family);
  let byName: Map<string, FileEvidence[]> | undefined;
  const onlyNamesake = (testPath: string): string | undefined => {
    const wanted = unmirroredTarget(testPath);
    if (!wanted) return undefined;
    byName ??= groupBy(files, ({ path }) => path.slice(path.lastIndexOf("/") + 1));
    const [only, ...rivals] = (byName.get(wanted.name) ?? []).filter(({ path }) => path.startsWith(wanted.home));
    return only && rivals.length === 0 ? withoutExtension(only.path) : undefined;
  };
  let count = 0;
  const firstFunction = files.map(({ functions }) => {
    count += functions.length;
    return count - functions.length;
  });

  const ownerFiles = new Map<string, OwnerFile>();
  const fileLevel = new Map<string, number[]>();
  const ownersOfFile: string[][] = files.map(() => []);
  const named: (string[] | undefined)[] = new Array(count);
  const finders: ((name: string) => number[])[] = [];
  for (const path of testPaths) {
    const owner = ownerOf(path, conventions);
    const family = familyOf(path);
    if (owner) {
      const related = kin(owner.target, family);
      const targets = related.length > 0 ? related : (byTarget.get(owner.target) ?? []);
      const functions = targets.flatMap((index) => {
        finders[index] ??= finderFor(files[index] as FileEvidence);
        return finders[index](owner.name).map((own) => (firstFunction[index] as number) + own);
      });
      for (const index of functions) if (named[index]?.push(path) === undefined) named[index] = [path];
      ownerFiles.set(path, { ...owner, files: targets, functions });
    } else if (conventions.fileLevel) {
      const mirrored = fileLevelTargets(path).find((each) => byTarget.has(each) && kin(each, family).length > 0);
      const target = mirrored ?? onlyNamesake(path);
      if (target === undefined) continue;
      fileLevel.set(path, kin(target, family));
      for (const index of kin(target, family)) ownersOfFile[index]?.push(path);
    }
  }
  const ownersOfFunction = files.flatMap(({ functions }, index) =>
    functions.map((_, own) => named[(firstFunction[index] as number) + own] ?? (ownersOfFile[index] as string[])),
  );
  return { ownerFiles, fileLevel, ownersOfFile, ownersOfFunction, firstFunction };
}
