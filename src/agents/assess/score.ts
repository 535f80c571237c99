// Scores a saved guess about a bug against the commit that fixed it. No agent takes part.

import { type Commit, changedBetween, readCommit } from "../../guard/change/commit-tree.ts";
import { SETS_CHECKOUTS_UP } from "../../guard/check/check.ts";
import { withCleanCheckout } from "../../guard/checkout/clean-checkout.ts";
import { UsageError } from "../../model/errors.ts";
import { distinct } from "../../model/lists.ts";
import { isTestPath } from "../../source/kinds.ts";
import { isAncestor } from "../../system/git.ts";
import type { Limits } from "../../system/watchdog.ts";
import type { Bench } from "../write/bench.ts";
import type { Assessment, Reproduction, Score, Trial } from "./assessment.ts";
import { functionsIn, pathOf } from "./places.ts";
import { tryTest } from "./reproduce.ts";

export interface Fix {
  root: string;
  /** The ids of the fix, and of the commit before it. */
  fix: string;
  before: string;
  limits(): Limits;
  signal: AbortSignal;
}

export function guessesOf(guesses: Assessment[], wanted: string): Assessment[] {
  return guesses.filter(({ id, input }) => id === wanted || input.trim() === wanted.trim());
}

/** The newest of this text or id. One that was made with the fix in sight is no guess. */
export function findGuess(guesses: Assessment[], wanted: string, { root, fix }: Pick<Fix, "root" | "fix">): Assessment {
  const same = guessesOf(guesses, wanted);
  const guess = same.findLast(({ commit }) => !commit || !isAncestor(root, fix, commit));
  if (guess) return guess;
  throw new UsageError(
    same.length > 0
      ? "This bug was only assessed on code that had the fix already, so there is no guess to score."
      : "No guess is saved for this text. Give the same text and --out as to `agent assess bug`, or the assessment's id.",
  );
}

/** A changelog that was edited along with the source is not where the bug was. */
async function readChanged(before: Commit, after: Commit, all: string[]): Promise<Score["changed"]> {
  const paths = all.filter((path) => !isTestPath(path, before.config().conventions));
  const sources = paths.filter(before.isSource);
  return Promise.all(
    (sources.length > 0 ? sources : paths).map(async (file) => {
      const old = await functionsIn(file, before.text(file) ?? "");
      const now = await functionsIn(file, after.text(file) ?? "");
      const changed = old?.filter(({ name, hash }) => !now?.some((each) => each.name === name && each.hash === hash));
      return { file, functions: distinct(changed?.map(({ name }) => name) ?? []) };
    }),
  );
}

function tryAt(commit: string, { file, text, red }: Reproduction, fix: Fix, installed: boolean): Promise<Trial> {
  const { root, limits, signal } = fix;
  const config = readCommit(root, commit).config();
  const options = { root, commit, config, signal, installed, ignored: "inputs", ...limits() } as const;
  return withCleanCheckout(options, async ({ root: checkout, failure }) => {
    if (failure) return { outcome: "not-run", note: failure.message, red: [] };
    const counts = (name: string): boolean => red.some((each) => each.name === name);
    // The checkout is thrown away, so nothing needs undoing.
    const bench: Bench = { root: checkout, home: root, config, limits, signal, borrow: (work) => work() };
    return tryTest(bench, { file, text, counts });
  });
}

export async function scoreGuess({ opinion, places, reproduction }: Assessment, fix: Fix): Promise<Score> {
  const before = readCommit(fix.root, fix.before);
  const after = readCommit(fix.root, fix.fix);
  const paths = changedBetween(before, after);
  const changed = await readChanged(before, after, paths);
  if (changed.length === 0)
    throw new UsageError(`${fix.fix.slice(0, 12)} changes nothing but tests. Give --fixed-by the commit with the fix.`);
  const hits = (opinion?.places ?? []).map((place, at) => {
    const functions = changed.find(({ file }) => file === pathOf(place))?.functions;
    if (!functions || places[at]?.status === "missing") return "none";
    return functions.includes(places[at]?.function ?? place.function ?? "") ? "function" : "file";
  });
  // The installed packages serve both sides, unless the fix may lie in a package.
  const installed = !paths.some((path) => SETS_CHECKOUTS_UP.test(path));
  const test =
    reproduction?.outcome === "red"
      ? {
          before: await tryAt(fix.before, reproduction, fix, installed),
          after: await tryAt(fix.fix, reproduction, fix, installed),
        }
      : undefined;
  const wasRun = test?.before.outcome !== "not-run" && test?.after.outcome !== "not-run";
  return { verdict: wasRun ? "PASS" : "INCONCLUSIVE", fix: fix.fix, before: fix.before, changed, hits, test };
}

/** Counts over all scored guesses. The first place counts by itself, as a long list would hit by chance. */
export function accuracyOf(guesses: Assessment[]) {
  const scored = guesses.flatMap(({ score, opinion }) => (score && opinion ? { ...score, opinion } : []));
  const count = (holds: (each: (typeof scored)[number]) => boolean): number => scored.filter(holds).length;
  return {
    scored: scored.length,
    notScored: guesses.length - scored.length,
    calledBug: count(({ opinion }) => "isBug" in opinion && opinion.isBug === "yes"),
    firstFile: count(({ hits }) => (hits[0] ?? "none") !== "none"),
    firstFunction: count(({ hits }) => hits[0] === "function"),
    anyFunction: count(({ hits }) => hits.includes("function")),
    redThenGreen: count(({ test }) => test?.before.outcome === "red" && test.after.outcome === "green"),
    testNotRun: count(({ verdict }) => verdict !== "PASS"),
  };
}
export type Accuracy = ReturnType<typeof accuracyOf>;
