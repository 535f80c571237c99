import type { FileEvidence } from "../../../model/file-evidence.ts";
import { unpack } from "../../../model/int-set.ts";
import { countWithin, groupBy } from "../../../model/lists.ts";
import type { Context, TestFile } from "../../context.ts";

export interface Entering {
  files: string[];
  /** Indexes into the context's `functions`. */
  functions: number[];
}

/** Which test files a change can reach, by what they did in the last run. */
export interface Reach {
  /** Those of which the run does not show all that they use. Any change may reach them. */
  unsure: string[];
  /** The same, for a change to Go source. */
  unsureOfGo: string[];
  /** Those that did not end well. */
  failing: string[];
  /** Those that loaded the file, executed any of it, or own a part of it. */
  ofFile(file: number): string[];
  /** Those that entered or own these functions. Undefined where the run does not show all who use one. */
  ofFunctions(file: number, names: readonly string[]): Entering | undefined;
  /** Those that read a file for which this holds. */
  readers(wanted: (path: string) => boolean): string[];
}

/**
 * A test that failed or was skipped may go further next time, into code that it has not been seen in. In a shared
 * process, a module may hand one test file what a function worked out for another.
 */
function mayUseMore({ tests, evidence: file }: TestFile): boolean {
  return (
    file?.sharedProcess || tests.some(({ evidence }) => evidence.outcome !== "passed" && evidence.outcome !== null)
  );
}

function isUnsure({ evidence, missing, outOfSight, tests }: TestFile, isOfGo = false): boolean {
  const showsReads = evidence?.read || (isOfGo && evidence?.onlyImports);
  return (evidence?.loaded ?? null) === null || !showsReads || missing || outOfSight || tests.length === 0;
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
  const pathsOf = (some: TestFile[]): string[] => some.map(({ path }) => path);
  const faulty = new Set(facts.faults.map(({ file }) => file));
  const hasFailed = ({ path, tests }: TestFile): boolean =>
    faulty.has(path) || faulty.has(".") || tests.some(({ evidence }) => evidence.outcome === "failed");

  return {
    unsure: pathsOf(all.filter((each) => isUnsure(each))),
    unsureOfGo: pathsOf(all.filter((each) => isUnsure(each, true))),
    failing: pathsOf(all.filter((each) => each.missing || each.tests.length === 0 || hasFailed(each))),
    ofFile: (file) => pathsOf(usersOf(file)),
    readers: (wanted) => pathsOf(all.filter(({ evidence }) => evidence?.read?.some(wanted))),
    ofFunctions(index, names) {
      const file = facts.files[index] as FileEvidence;
      const changed = [...file.functions.entries()].filter(([, { name }]) => names.includes(name));
      // A function that an ignore comment leaves out has no record of who entered it.
      const recorded = names.every((name) => changed.some(([, each]) => each.name === name));
      if (!recorded || faulty.has(file.path) || changed.some(([, each]) => each.ranOnLoad)) return undefined;

      const wanted = changed.map(([own]) => (ownership.firstFunction[index] as number) + own);
      const enters = ({ tests }: TestFile, some: number[]): boolean =>
        tests.some(({ entered }) => some.some((each) => countWithin(entered, each, each) > 0));
      // One that no test entered may still be used: its text may be sent to run somewhere else.
      if (!wanted.every((each) => usersOf(index).some((testFile) => enters(testFile, [each])))) return undefined;
      const owners = new Set(wanted.flatMap((each) => ownership.ownersOfFunction[each] ?? []));
      const reached = usersOf(index).filter(
        (testFile) => owners.has(testFile.path) || mayUseMore(testFile) || enters(testFile, wanted),
      );
      return { files: pathsOf(reached), functions: wanted };
    },
  };
}
