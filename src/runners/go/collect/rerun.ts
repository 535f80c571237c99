// What is run again after the first run, so that a suite which passes without us passes with us.
import { basename } from "node:path";
import type { GoPackage, GoTest } from "../../../formats/readers/go-events.ts";
import { plural } from "../../../model/phrases.ts";
import { type Attempt, attempt, type Suite, type Target } from "./suite.ts";
import { type GoTestFile, readGoTestFile } from "./test-file.ts";
import { trimToCompile } from "./trim.ts";

/** The compiler stops at ten errors, so it may take a few tries to name every file that has one. */
const MOST_BUILDS = 5;
/** Before those. Taking out a helper breaks its callers, and taking those out leaves imports unused. */
const MOST_TRIMS = 8;
/** The last two in a row, so that a test which fails every other time is not taken for our fault. */
const TRIES = ["plain", "measured", "plain", "plain"] as const;

export interface Result {
  measured: Attempt;
  /** Where the package fails only while it is measured: the run whose outcomes hold. */
  plain?: Attempt;
}
export type Results = Map<Target, Result>;

export const isBad = ({ outcome }: GoTest | GoPackage): boolean => outcome === "failed" || outcome === "no-result";

function where(results: Results, holds: (measured: Attempt, target: Target) => boolean): Target[] {
  return [...results].flatMap(([target, { measured, plain }]) => (!plain && holds(measured, target) ? target : []));
}

const isUnbuilt = ({ buildFailure }: Attempt): boolean => buildFailure !== undefined;
const hasFailed = (run: Attempt): boolean => !isUnbuilt(run) && run.outcome === "failed";

/**
 * Takes out the test files that the errors are in. On another version of the code, where such errors are expected, it
 * takes out as little of them as it can. False where that cannot help, or would change the rest.
 */
async function takeOutBroken({ job }: Suite, target: Target, errors: string, mayTrim: boolean): Promise<boolean> {
  const { files, selected, broken, trimmed } = target;
  const named = new Set([...errors.matchAll(/([^\s/\\]+\.go):\d+/g)].map(([, name]) => name));
  const faulty = files.filter(({ path }) => named.has(basename(path)) && !broken.has(path));
  const whole: GoTestFile[] = [];
  for (const file of faulty) {
    const { path } = file;
    const earlier = trimmed.get(path);
    const text = mayTrim ? await trimToCompile(path, (earlier ?? file).text, errors) : undefined;
    if (text === undefined) whole.push(file);
    else trimmed.set(path, { ...(await readGoTestFile(job.root, path, text)), errors: earlier?.errors ?? errors });
  }
  const hasTests = (file: GoTestFile): boolean => (trimmed.get(file.path) ?? file).tests.length > 0;
  const isAnyLeft = selected.some((file) => !whole.includes(file) && !broken.has(file.path) && hasTests(file));
  if (faulty.length === 0 || !isAnyLeft || whole.some(({ setsUp }) => setsUp)) return false;
  for (const { path } of whole) broken.set(path, errors);
  return true;
}

/**
 * A plain build has the errors as the user would see them, or shows that the probes are to blame. Go builds a package's
 * tests as one, so where only some files were asked for, those that do not compile are taken out.
 */
export async function rebuild(suite: Suite, results: Results, flags: string[]): Promise<void> {
  let targets = where(results, isUnbuilt);
  for (let builds = 1; targets.length > 0; builds++) {
    const again: Target[] = [];
    for (const [target, plain] of await attempt(suite, "plain", targets, { flags })) {
      const result = results.get(target) as Result;
      if (plain.buildFailure === undefined) result.plain = plain;
      else result.measured = plain;
      const mayTrim = Boolean(suite.job.expectsFailures) && builds <= MOST_TRIMS;
      const mayRetry = suite.job.isPartial && builds < MOST_BUILDS + (suite.job.expectsFailures ? MOST_TRIMS : 0);
      if (mayRetry && (await takeOutBroken(suite, target, plain.buildFailure ?? "", mayTrim))) again.push(target);
    }
    for (const [target, measured] of await attempt(suite, "measured", again, { flags }))
      results.set(target, { measured });
    targets = again.filter((target) => isUnbuilt((results.get(target) as Result).measured));
  }
}

/** A test may depend on an earlier one in a file that was not asked for. */
export async function rerunWhole(suite: Suite, results: Results): Promise<void> {
  const targets = where(results, (run, { files, selected }) => hasFailed(run) && selected.length < files.length);
  for (const [target, measured] of await attempt(suite, "measured", targets)) {
    const before = (results.get(target) as Result).measured.tests;
    const stillBad = before.filter(({ name }) => isBad(measured.latest.get(name) ?? measured));
    if (stillBad.length < before.filter(isBad).length) results.set(target, { measured });
  }
}

/** The fault is ours only if a failure goes and comes with us every time. A flaky one stands. */
export async function rerunFailures(suite: Suite, results: Results, flags: string[]): Promise<void> {
  /** The empty name stands for the package itself. */
  const partOf = (run: Attempt, name: string): GoTest | GoPackage | undefined => (name ? run.latest.get(name) : run);
  let suspects = new Map(
    where(results, hasFailed).map((target) => {
      const { tests } = (results.get(target) as Result).measured;
      return [target, ["", ...tests.filter(isBad).map(({ name }) => name)]];
    }),
  );
  if (suspects.size === 0 || suite.stop) return;
  const packages = plural(suspects.size, "failing package");
  suite.job.announce(`Running ${packages} again without Proofline, to be sure that it is not the cause.`);
  let runs = new Map<Target, Attempt>();
  for (const how of TRIES) {
    runs = await attempt(suite, how, [...suspects.keys()], { flags });
    const narrowed = [...runs].map(([target, run]): [Target, string[]] => {
      const holds = (name: string): boolean =>
        how === "plain" ? partOf(run, name)?.outcome === "passed" : isBad(partOf(run, name) ?? run);
      return [target, suspects.get(target)?.filter(holds) ?? []];
    });
    suspects = new Map(narrowed.filter(([, names]) => names.length > 0));
  }
  for (const target of suspects.keys()) (results.get(target) as Result).plain = runs.get(target);
}
