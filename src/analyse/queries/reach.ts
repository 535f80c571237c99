import type { FileEvidence } from "../../model/file-evidence.ts";
import { unpack } from "../../model/int-set.ts";
import { countWithin, groupBy } from "../../model/lists.ts";
import type { Context, TestFile } from "../context.ts";

/** Which test files a change can reach, by what they did in the last run. */
export interface Reach {
  /** Those of which the run does not show all that they use. Any change to the source may reach them. */
  unsure: string[];
  /** Those that loaded the file, executed any of it, or own a part of it. */
  ofFile(file: number): string[];
  /** Those that entered or own these functions. Undefined where one of them also runs on import. */
  ofFunctions(file: number, names: readonly string[]): string[] | undefined;
}

/** A test that failed or was skipped may go further next time, into code that it has not been seen in. */
function stoppedShort({ tests }: TestFile): boolean {
  return tests.some(({ evidence }) => evidence.outcome !== "passed" && evidence.outcome !== null);
}

export function reachOf({ facts, testFiles, ownership }: Context): Reach {
  const all = [...testFiles.values()];
  const uses = all.flatMap((testFile) => {
    const { evidence, tests, owner, path } = testFile;
    const scopes = new Set(tests.flatMap((test) => test.evidence.scopes));
    const work = [...tests.map((test) => test.evidence), ...[...scopes].map((index) => facts.scopes[index])];
    const touched = work.flatMap((each) => each?.touches ?? []).map(({ file }) => file);
    const owned = owner?.files ?? ownership.fileLevel.get(path) ?? [];
    return [...new Set([...unpack(evidence?.loaded ?? ""), ...touched, ...owned])].map((file) => ({ file, testFile }));
  });
  const users = groupBy(uses, ({ file }) => file);
  const usersOf = (file: number): TestFile[] => users.get(file)?.map(({ testFile }) => testFile) ?? [];
  const isUnsure = ({ evidence, missing, outOfSight, tests }: TestFile): boolean =>
    (evidence?.loaded ?? null) === null || missing || outOfSight || tests.length === 0;

  return {
    unsure: all.filter(isUnsure).map(({ path }) => path),
    ofFile: (file) => usersOf(file).map(({ path }) => path),
    ofFunctions(index, names) {
      const file = facts.files[index] as FileEvidence;
      const changed = [...file.functions.entries()].filter(([, { name }]) => names.includes(name));
      // A function that an ignore comment leaves out has no record of who entered it.
      const recorded = names.every((name) => changed.some(([, each]) => each.name === name));
      if (!recorded || changed.some(([, each]) => each.ranOnLoad)) return undefined;

      const wanted = changed.map(([own]) => (ownership.firstFunction[index] as number) + own);
      const owners = new Set(wanted.flatMap((each) => ownership.ownersOfFunction[each] ?? []));
      const enters = ({ tests }: TestFile): boolean =>
        tests.some(({ entered }) => wanted.some((each) => countWithin(entered, each, each) > 0));
      return usersOf(index)
        .filter((testFile) => owners.has(testFile.path) || stoppedShort(testFile) || enters(testFile))
        .map(({ path }) => path);
    },
  };
}
