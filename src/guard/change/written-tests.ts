// Do the new tests need the change? Each new or edited test that passes is run on the base's code.
import { posix } from "node:path";
import type { WrittenTest } from "../../model/change.ts";
import type { Facts } from "../../model/evidence.ts";
import { distinct, groupBy } from "../../model/lists.ts";
import type { TestEvidence } from "../../model/test-evidence.ts";
import { linesOf, linesOfTest } from "../../render/fingerprint.ts";
import { lacksModule, lacksName } from "./absent.ts";
import type { Crossed, Crossing } from "./crossings.ts";
import type { Inquiry } from "./inquiry.ts";
import { filesUsing, testFileTeller } from "./test-files.ts";
import { failureOf, faultIn, twinsIn } from "./twins.ts";

type Result = Pick<WrittenTest, "atBase" | "failure">;

/** Quotes, commas and semicolons go too, so that a formatter edits no test. */
const squeezed = (text: string): string => text.replace(/[\s"'`,;]+/g, "");

/** Whether the base has a test's text as it is now, in any of the changed files. Undefined for a test with no known place. */
function keptTextTeller({ split: { before, after, tests } }: Inquiry): (test: TestEvidence) => boolean | undefined {
  before.bytes(tests);
  const old = tests.map((path) => squeezed(before.text(path) ?? ""));
  const linesIn = new Map(tests.map((path) => [path, linesOf(after.text(path) ?? "")]));
  return ({ file, line, endLine }) => {
    const lines = linesIn.get(file);
    if (!lines) return true;
    if (line === undefined) return undefined;
    const block = squeezed(linesOfTest(lines, line, endLine).join(""));
    return old.some((text) => text.includes(block));
  };
}

function resultOf(twin: TestEvidence | undefined, { file }: TestEvidence, run: Crossed, inquiry: Inquiry): Result {
  const { split, names } = inquiry;
  if (twin?.outcome === "passed") return { atBase: "green" };
  const fault = faultIn(run.facts, file);
  const error = twin?.outcome === "failed" ? (twin.error ?? { message: "It failed." }) : fault?.error;
  if (!error || run.stop)
    return {
      atBase: "not-checked",
      failure: failureOf({ message: run.missing[0] ?? run.facts.faults[0]?.message ?? "It did not run there." }),
    };
  const failure = failureOf(error);
  const textOf = (path: string): string | undefined => (split.isTestSide(path) ? split.after.text(path) : undefined);
  const isLoading = twin === undefined && fault?.isLoading;
  if (!isLoading && !lacksName(error, { names: names.gained, textOf })) return { atBase: "red", failure };
  const addsSome = names.gained.length > 0 || split.code.some((path) => !split.before.ids.has(path));
  // With nothing new to miss, a module that is not there is one that the checkout lacks.
  return { atBase: addsSome || !lacksModule(error.message) ? "cannot-load" : "not-checked", failure };
}

const filesOf = (tests: TestEvidence[]): string[] => distinct(tests.map(({ file }) => file));

async function tryAtBase(
  tests: TestEvidence[],
  results: Map<TestEvidence, Result>,
  inquiry: Inquiry,
  passOver?: Crossing["passOver"],
): Promise<void> {
  const run = await inquiry.crossings.run({ code: "base", tests: "new", files: filesOf(tests), passOver });
  const twinOf = twinsIn(run.facts, inquiry.facts);
  for (const test of tests) results.set(test, resultOf(twinOf(test), test, run, inquiry));
}

/** A test that fails before its clean-up can fail every later one in its process. Those get a run without it. */
async function ruleOutLeftovers(
  results: Map<TestEvidence, Result>,
  isWritten: (test: TestEvidence) => boolean,
  inquiry: Inquiry,
): Promise<void> {
  const isRed = (test: TestEvidence): boolean => results.get(test)?.atBase === "red";
  const failed = [...results].flatMap(([test, { atBase }]) => (/^(red|cannot-load)$/.test(atBase) ? test : []));
  const written = failed.filter(isWritten);
  const sharing = new Set(inquiry.facts.testFiles.flatMap(({ path, sharedProcess }) => (sharedProcess ? path : [])));
  const mayShare = (one: string, other: string): boolean =>
    one === other || (sharing.has(one) && sharing.has(other) && posix.extname(one) === posix.extname(other));
  const writtenIn = filesOf(written);

  const kept = failed.filter(
    (test) => isRed(test) && !isWritten(test) && writtenIn.some((file) => mayShare(file, test.file)),
  );
  const names = [...groupBy(written, ({ file }) => file)].map(([file, all]) => [file, all.map(({ name }) => name)]);
  if (kept.length > 0) await tryAtBase(kept, results, inquiry, Object.fromEntries(names));
  for (const [file, tests] of groupBy(written.filter(isRed), (test) => test.file))
    if (writtenIn.some((other) => other !== file && mayShare(file, other))) await tryAtBase(tests, results, inquiry);
}

/** A test that fails in the scratch checkout on the new code too needs something else than the change. */
async function controlled(
  results: Map<TestEvidence, Result>,
  { crossings, facts, ranInScratch, job }: Inquiry,
): Promise<void> {
  const red = [...results].filter(([, { atBase }]) => atBase === "red").map(([test]) => test);
  if (red.length === 0 || ranInScratch) return;
  job.say("Running those that failed there on the new code, in a scratch checkout too.");
  const control = await crossings.run({ code: "new", tests: "new", files: filesOf(red) });
  const twinOf = twinsIn(control.facts, facts);
  const failure = {
    message: "It fails in a scratch checkout of the new code too. It may need a file that git ignores.",
  };
  for (const test of red) if (twinOf(test)?.outcome !== "passed") results.set(test, { atBase: "not-checked", failure });
}

/** The test files in which a test may be new or edited. */
export function filesWritten({ split, facts, job }: Inquiry): string[] {
  const isTest = testFileTeller(split.after, facts, job.config.conventions);
  const present = split.tests.filter((path) => split.after.ids.has(path) && !split.configs.includes(path));
  return filesUsing(present, split.after, split, facts, isTest);
}

/** `atBase` is the base's own run of those of `files` that it has. */
export async function tryWrittenTests(
  inquiry: Inquiry,
  files: string[],
  atBase: Facts | undefined,
): Promise<WrittenTest[]> {
  const { split, facts, job } = inquiry;
  const passing = facts.tests.filter(({ file, outcome }) => outcome === "passed" && files.includes(file));
  if (passing.length === 0) return [];
  const isKept = keptTextTeller(inquiry);
  const oldSelfOf = atBase ? twinsIn(atBase, facts) : () => undefined;
  const oldNames = new Set(atBase?.tests.map(({ name }) => name));
  const heard = new Set(atBase?.tests.map(({ file }) => file));
  // A table's new row has an old text and a new name.
  const isWritten = (test: TestEvidence): boolean =>
    !(isKept(test) ?? oldNames.has(test.name)) ||
    (heard.has(test.file) && !oldSelfOf(test) && isKept(test) === true && isRow(test));
  const byPlace = groupBy(facts.tests, ({ file, line, project }) => `${file}:${line}:${project}`);
  const isRow = ({ file, line, project }: TestEvidence): boolean =>
    (byPlace.get(`${file}:${line}:${project}`)?.length ?? 0) > 1;

  const results = new Map<TestEvidence, Result>(passing.map((test) => [test, { atBase: "green" }]));
  if (split.code.length > 0 || inquiry.changedOutside > 0) {
    job.say(`Running the new tests on the code of ${job.base.name}.`);
    await tryAtBase(passing, results, inquiry);
    await ruleOutLeftovers(results, isWritten, inquiry);
  }
  // One with its old text was edited through a fixture or a helper, if its old self passed where it now fails.
  for (const [test, { atBase: result }] of results) {
    const isEditedAround = result === "red" && oldSelfOf(test)?.outcome !== "failed";
    if (!isWritten(test) && !isEditedAround) results.delete(test);
  }
  await controlled(results, inquiry);

  const order = ["red", "not-checked", "cannot-load", "green"];
  const all = [...results].sort(([, a], [, b]) => order.indexOf(a.atBase) - order.indexOf(b.atBase));
  return distinct(all, ([{ file, name, repeat }]) => JSON.stringify([file, name, repeat])).map(([test, result]) => {
    const { file, name, line } = test;
    return { file, name, line, kind: oldNames.has(name) ? "edited" : "new", ...result };
  });
}
