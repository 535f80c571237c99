import type { Combined } from "../model/combine.ts";
import type { Rules } from "../model/config.ts";
import type { FileEvidence, FunctionEvidence } from "../model/file-evidence.ts";
import { unpack } from "../model/int-set.ts";
import type { TestEvidence, TestFileEvidence } from "../model/test-evidence.ts";
import { type OwnerFile, type Ownership, ownershipOf } from "../ownership/ownership.ts";
import { enteredByEach } from "./entered.ts";
import type { AnalyseOptions } from "./options.ts";

export interface KnownFunction {
  evidence: FunctionEvidence;
  file: FileEvidence;
  /** The data cannot tell whether it ran. */
  opaque: boolean;
}

export interface Test {
  /** Index into `facts.tests`. */
  index: number;
  evidence: TestEvidence;
  file: TestFile;
  /** Indexes into `functions`. */
  entered: number[];
}

export interface TestFile {
  path: string;
  evidence: TestFileEvidence | undefined;
  tests: Test[];
  /** Undefined outside owner files. */
  owner: OwnerFile | undefined;
  /** A test of it ran. */
  ran: boolean;
  /** What its tests executed was recorded. */
  watched: boolean;
  /** Another tool recorded it, which sees lines and no more. */
  foreign: boolean;
  /** Some of its data is missing or unreadable. */
  missing: boolean;
  /** It reached another process, in which product code may have run unseen. */
  outOfSight: boolean;
  /** It may have run source that could not be measured. */
  blind: boolean;
  /** It is this report's to judge: another shard's files are not. */
  judged: boolean;
}

/** The facts, tied together once for every state and finding to read. */
export interface Context {
  facts: Combined;
  options: AnalyseOptions;
  rules: Rules;
  ownership: Ownership;
  /** Each file's functions in turn, as the report lists them. */
  functions: KnownFunction[];
  tests: Test[];
  testFiles: Map<string, TestFile>;
  /** The paths of source files that could not be measured. */
  unmeasured: Set<string>;
}

function hasRun(tests: readonly TestEvidence[]): boolean {
  const outcomes = tests.flatMap(({ outcome }) => outcome ?? []);
  // Lines alone say that it ran, unless outcomes from elsewhere say that all was skipped.
  return outcomes.length === 0 ? tests.length > 0 : outcomes.some((each) => each === "passed" || each === "failed");
}

export function contextOf(facts: Combined, options: AnalyseOptions): Context {
  const rules = options.rules ?? facts.rules;
  const faulty = (kind: string): Set<string> => new Set(facts.faults.flatMap((f) => (f.kind === kind ? f.file : [])));
  const broken = faulty("test-file");
  const unmeasured = faulty("source");
  const listed = new Map(facts.testFiles.map((file) => [file.path, file]));
  const paths = [...new Set([...listed.keys(), ...facts.tests.map(({ file }) => file), ...broken])].sort();
  const ownership = ownershipOf(facts.files, paths, rules.conventions);
  const functions = facts.files.flatMap((file) => {
    const opaque = new Set(facts.opaque.get(file.path));
    return file.functions.map((evidence, own) => ({ evidence, file, opaque: opaque.has(own) }));
  });

  const shardsMissing = !options.loneShard && facts.missingShards.length > 0;
  const isUnmeasured = (index: number): boolean => unmeasured.has(facts.files[index]?.path ?? "");
  const testFiles = new Map<string, TestFile>();
  for (const path of paths) {
    const evidence = listed.get(path);
    const owner = ownership.ownerFiles.get(path);
    const targets = owner?.files ?? ownership.fileLevel.get(path) ?? [];
    const loaded = evidence?.loaded ?? null;
    const mayHaveLoadedOne = (): boolean => (loaded === null ? !owner : unpack(loaded).some(isUnmeasured));
    testFiles.set(path, {
      path,
      evidence,
      tests: [],
      owner,
      ran: false,
      watched: false,
      foreign: facts.foreignTests.has(path),
      missing: broken.has(path),
      outOfSight: false,
      blind: unmeasured.size > 0 && (targets.some(isUnmeasured) || mayHaveLoadedOne()),
      judged: !options.loneShard || evidence?.selected !== false,
    });
  }

  const entered = enteredByEach(facts, ownership.firstFunction, functions.length);
  const tests = facts.tests.map((evidence, index): Test => {
    const file = testFiles.get(evidence.file) as TestFile;
    const test = { index, evidence, file, entered: entered[index] as number[] };
    file.tests.push(test);
    file.blind ||= evidence.disturbed === true;
    file.watched ||= evidence.touches !== null;
    file.missing ||= evidence.outcome === "no-result";
    file.outOfSight ||= evidence.contacts?.some((each) => each === "child-process" || each === "network") ?? false;
    return test;
  });
  for (const file of testFiles.values()) {
    file.ran = hasRun(file.tests.map(({ evidence }) => evidence));
    // A file that no shard here ran belongs to one of those that are missing.
    file.missing ||= shardsMissing && file.tests.length === 0;
  }
  return { facts, options, rules, ownership, functions, tests, testFiles, unmeasured };
}
