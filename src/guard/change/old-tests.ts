// What behaviour changed? The base's tests, with its fixtures and runner config, are run on the new code.
import type { BrokenTest, ObservedChange } from "../../model/change.ts";
import type { Facts } from "../../model/evidence.ts";
import { distinct } from "../../model/lists.ts";
import type { TestError, TestEvidence } from "../../model/test-evidence.ts";
import { lacksModule, lacksName } from "./absent.ts";
import { applyRenames } from "./apply-renames.ts";
import type { Crossed } from "./crossings.ts";
import type { Inquiry } from "./inquiry.ts";
import { onlyGained, relaxLine } from "./only-gained.ts";
import { findRenames } from "./renames.ts";
import { filesUsing, testFileTeller } from "./test-files.ts";
import { failureOf, faultIn, twinsIn } from "./twins.ts";

export type OldTests = Pick<ObservedChange, "oldTests" | "broken" | "gained" | "unchecked" | "renames">;

export const NO_OLD_TESTS: OldTests = { oldTests: 0, broken: [], gained: [], unchecked: [], renames: [] };

/** Each gain can hide the next assertion, and each needs a run to see past. */
const MOST_RELAXINGS = 3;
const UNREADABLE =
  /SyntaxError|Failed to parse|Transform failed|Unexpected token|does not compile|could not be compiled|undefined: |error TS\d/;
const GONE = "it uses a name or file that is gone, and no rename or move was found for it";

type Fate =
  | { kind: "holds" }
  | { kind: "unchecked"; why: string; isWholeFile?: boolean }
  | { kind: "broken" | "gained"; error: TestError; isWholeFile?: boolean };

/** The base's test files whose run may differ from that of the branch's own. */
export function filesAltered({ split, facts, job }: Inquiry): string[] {
  const isTest = testFileTeller(split.before, facts, job.config.conventions);
  // A new helper or fixture can serve only a test that changed to use it. A new config bears on all.
  const altered = split.tests.filter((path) => split.before.ids.has(path));
  return filesUsing([...altered, ...split.configs], split.before, split, facts, isTest);
}

function rewriteTests(inquiry: Inquiry): { edits: Map<string, string>; renames: OldTests["renames"] } {
  const { split, names } = inquiry;
  const renames = findRenames(split, names);
  const now = split.tests.map((path) => split.after.text(path) ?? "").join("\n");
  const rewritten = split.tests
    .filter((path) => /\.([cm]?[jt]sx?|py|go|lua)$/.test(path) && split.before.ids.has(path))
    .map((path) => ({ path, ...applyRenames(path, split.before.text(path) as string, now, renames) }))
    .filter(({ applied }) => applied.length > 0);
  return {
    edits: new Map(rewritten.map(({ path, text }) => [path, text])),
    renames: distinct(rewritten.flatMap(({ applied }) => applied)),
  };
}

function fateOf(twin: TestEvidence | undefined, file: string, run: Crossed, { split, names }: Inquiry): Fate {
  if (twin?.outcome === "passed") return { kind: "holds" };
  const fault = faultIn(run.facts, file);
  const error = twin?.outcome === "failed" ? (twin.error ?? { message: "It failed." }) : fault?.error;
  if (!error || run.stop) return { kind: "unchecked", why: "it did not run there", isWholeFile: !twin };
  const isWholeFile = twin === undefined;
  const textOf = (path: string): string | undefined => (split.isTestSide(path) ? split.before.text(path) : undefined);
  // A rename that was applied where it did not belong misses the new name.
  const isAbsent = lacksName(error, { names: [...names.lost, ...names.gained], textOf });
  if (isAbsent || (isWholeFile && lacksModule(error.message))) return { kind: "unchecked", why: GONE, isWholeFile };
  if (isWholeFile && UNREADABLE.test(error.message))
    return { kind: "unchecked", why: "it does not compile there", isWholeFile };
  return { kind: onlyGained(error, split) ? "gained" : "broken", error, isWholeFile };
}

/** `atBase` is the base's own run of `files`. Only what passed there can have been broken. */
export async function tryOldTests(inquiry: Inquiry, files: string[], atBase: Crossed): Promise<OldTests> {
  const { split, crossings, job, facts } = inquiry;
  const heard = new Set(atBase.facts.tests.map(({ file }) => file));
  const isUnseen = (file: string): boolean =>
    !heard.has(file) &&
    (atBase.missing.length > 0 || atBase.facts.faults.some((each) => each.file === file || each.file === "."));
  const unseen = files.filter(isUnseen).map((file) => ({ file, why: "it could not be run in a checkout of the base" }));
  const passed = atBase.facts.tests.filter(
    ({ file, outcome, flaky }) => outcome === "passed" && !flaky && files.includes(file),
  );
  if (passed.length === 0) return { ...NO_OLD_TESTS, unchecked: unseen };

  const { edits, renames } = rewriteTests(inquiry);
  async function fatesOf(tests: TestEvidence[]): Promise<Map<TestEvidence, Fate>> {
    const run = await crossings.run({
      code: "new",
      tests: "base",
      files: distinct(tests.map(({ file }) => file)),
      edits,
    });
    const twinOf = twinsIn(run.facts, atBase.facts);
    return new Map(tests.map((test) => [test, fateOf(twinOf(test), test.file, run, inquiry)]));
  }
  function relax({ at }: TestError): boolean {
    const text = at && relaxLine(edits.get(at.file) ?? split.before.text(at.file) ?? "", at.line);
    if (at && text) edits.set(at.file, text);
    return Boolean(text);
  }
  const failsHere = failingTeller(facts);

  job.say(`Running the tests of ${job.base.name} on the new code.`);
  const fates = await fatesOf(passed.filter((test) => !failsHere(test)));
  const gained = new Set<TestEvidence>();
  const seenOnce = new Set<TestEvidence>();
  for (let round = 0; round <= MOST_RELAXINGS; round++) {
    const again: TestEvidence[] = [];
    let hasRelaxed = false;
    for (const [test, fate] of fates) {
      if (fate.kind === "gained") hasRelaxed = (round < MOST_RELAXINGS && relax(fate.error)) || hasRelaxed;
      if (fate.kind === "gained") gained.add(test);
      // A flaky test accuses nobody, so a failure counts only when it comes twice.
      if (fate.kind === "broken" && !seenOnce.has(test)) again.push(test);
    }
    for (const test of again) seenOnce.add(test);
    if (hasRelaxed) again.push(...[...fates].flatMap(([test, { kind }]) => (kind === "gained" ? test : [])));
    if (again.length === 0) break;
    for (const [test, fate] of await fatesOf(again)) {
      const isFlaky = fate.kind === "holds" && fates.get(test)?.kind === "broken";
      fates.set(test, isFlaky ? { kind: "unchecked", why: "it failed there once, and then passed" } : fate);
    }
  }

  const isOfFile = (fate: Fate): boolean => fate.kind !== "holds" && Boolean(fate.isWholeFile);
  // Go runs what still compiles of a file.
  const partlyRun = new Set([...fates].flatMap(([{ file }, fate]) => (isOfFile(fate) ? [] : file)));
  const all = [...fates].map(([test, fate]) => ({
    test,
    fate,
    file: test.file,
    name: isOfFile(fate) && !partlyRun.has(test.file) ? undefined : test.name,
  }));
  const support = [
    ...split.tests.filter((path) => !files.includes(path) && split.before.ids.has(path)),
    ...split.configs,
  ];
  // A Go test may be served by a changed test file alone, and then no support stands for it.
  const isSupportAccepted = support.length > 0 && support.every(job.isAccepted);
  const broken = all.flatMap(({ file, name, fate }): BrokenTest[] => {
    if (fate.kind !== "broken") return [];
    const line = facts.tests.find((each) => each.file === file && each.name === name)?.line;
    const isAccepted = job.isAccepted(file) || (!split.changed.includes(file) && isSupportAccepted);
    return [{ file, name, line, failure: failureOf(fate.error), ...(isAccepted && { accepted: true }) }];
  });
  const sameTest = ({ file, name }: { file: string; name?: string }): string => `${file}\0${name}`;
  return {
    oldTests: all.filter(({ fate }) => fate.kind !== "unchecked").length,
    broken: distinct(broken, sameTest),
    gained: distinct(
      all
        .filter(({ test, fate }) => gained.has(test) && (fate.kind === "holds" || fate.kind === "gained"))
        .map(({ test: { file, name } }) => ({ file, name })),
    ),
    unchecked: distinct([
      ...unseen,
      ...all.flatMap(({ file, name, fate }) => (fate.kind === "unchecked" ? { file, name, why: fate.why } : [])),
    ]),
    renames,
  };
}

/** Whether the branch's own version fails too. That failure says it all. */
function failingTeller({ tests, faults }: Facts): (test: TestEvidence) => boolean {
  const failed = tests.filter(({ outcome }) => outcome === "failed");
  return ({ file, name }) =>
    faults.some((fault) => fault.file === file) || failed.some((each) => each.file === file && each.name === name);
}
