// One function: the cases first, then rounds of writing and gating.
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readHidden } from "../../guard/lock/hidden.ts";
import { listSome } from "../../model/phrases.ts";
import type { Objection, WrittenTarget } from "../../model/writing.ts";
import { familyOf } from "../../ownership/owner-path.ts";
import { readText } from "../../system/text.ts";
import { loop, type Round } from "../engine/loop.ts";
import { askReviewer } from "../engine/review.ts";
import type { Run } from "../engine/run.ts";
import type { Workspace } from "../engine/workspace/workspace.ts";
import type { Bench } from "./bench.ts";
import { type Baseline, briefOf, type Gated, gateRuns, RUNS } from "./gates.ts";
import { pinsIn, withoutMending } from "./mending-mutants.ts";
import { hashFunction, readEarlierBugs, saveOpenBugs } from "./open-bugs.ts";
import { quoteFunction } from "./quote-function.ts";
import { isBent, type OpenBug, openBugsIn, reportedOf, withoutFailed } from "./suspected-bugs.ts";
import { owns, type Target } from "./targets.ts";
import { gateText, type Offer } from "./text-gates.ts";

/** A test that a person turned down in the review queue. */
export interface Discard {
  path: string;
  reason: string;
}

export interface Job {
  run: Run;
  bench: Bench;
  baseline: Baseline;
  targets: Target[];
  rounds: number;
  hasReviewer: boolean;
  /** Newest first. */
  discards: Discard[];
}

export interface Attempt extends Pick<WrittenTarget, "cases" | "rounds" | "suspectedBugs" | "reason"> {
  /** The best text that passed the gates. */
  offer?: Offer;
}

const MOST_DISCARDS = 10;
const MOST_SURVIVORS = 30;
const MOST_OBJECTIONS = 20;
const LONGEST_ANSWER = 20_000;
const NOTHING_TO_ADD = "The agent added nothing to the tests that were there.";

function contextOf({ bench, baseline, discards }: Job, target: Target) {
  const { file, name, path, draft, original } = target;
  const lines = readText(join(bench.root, file)).split(/\r?\n/);
  const source = baseline.report.functions
    .filter((each) => each.file === file && each.name === name)
    .map((each) => quoteFunction(lines, each));
  const isOwn = (each: Discard): number => Number(owns(each.path, target, bench.config.conventions));
  const nearest = discards.toSorted((a, b) => isOwn(b) - isOwn(a)).slice(0, MOST_DISCARDS);
  const isHidden = readHidden(bench.home)?.isHidden;
  const example = baseline.facts.testFiles.find(
    (each) => each.path !== path && familyOf(each.path) === familyOf(file) && !isHidden?.(each.path),
  )?.path;
  return {
    file,
    name,
    path,
    draft,
    example,
    exists: original !== undefined,
    source: source.join("\n"),
    discards: nearest,
  };
}

/** The other targets' owner files are passed over, as each has its own turn. */
function readOffer({ bench, targets }: Job, target: Target, workspace: Workspace): Offer | Objection {
  const { conventions } = bench.config;
  const changes = workspace.changes();
  const own =
    changes.find(({ path }) => path === target.path) ??
    changes.find(
      ({ path, status }) => target.original === undefined && status === "added" && owns(path, target, conventions),
    );
  const outside = changes
    .filter(
      (change) => change !== own && !targets.some((each) => each !== target && owns(change.path, each, conventions)),
    )
    .map(({ path }) => path);
  if (outside.length > 0)
    return {
      gate: "scope",
      message: `Only ${target.path} may change, and it changed ${listSome(outside)}. That was undone.`,
    };
  if (!own)
    return { gate: "scope", message: target.original ? NOTHING_TO_ADD : `Nothing was written to ${target.path}` };
  if (own.text === undefined || own.kind === "link")
    return { gate: "text", message: `${own.path} was removed, or is no plain file of UTF-8 text.` };
  return { path: own.path, text: own.text };
}

async function review({ run }: Job, key: string, context: object): Promise<Objection[]> {
  const task = { template: "write/review", context, sees: { empty: true } };
  const { passed, text, noVerdict } = await askReviewer(run, key, task);
  if (passed) return [];
  const said = text
    .trim()
    .replace(/\s*^.*VERDICT:.*$(?![\s\S])/m, "")
    .slice(-LONGEST_ANSWER);
  return [{ gate: "reviewer", message: noVerdict ?? `The reviewer did not pass it: ${said || "it gave no reason."}` }];
}

function gatedIn({ turn, facts }: Round<Gated>): Gated {
  return facts ?? { objections: [{ gate: "agent", message: `The agent did not finish: ${turn.failure}.` }] };
}

/** `rest` is the last round's text without its failing cases. */
function attemptOf(cases: string, all: Gated[], rest: Gated[], bugs: OpenBug[], { open }: Target): Attempt {
  const failed = all.flatMap(({ failedCases = [] }) => failedCases);
  const [best] = [...all, ...rest]
    .filter(({ objections, text = "" }) => objections.length === 0 && !failed.some((each) => isBent(each, text)))
    .filter(({ survivors = [] }) => pinsIn(survivors, open, bugs).length === 0)
    .reverse()
    .sort((a, b) => (b.newlyKilled ?? 0) - (a.newlyKilled ?? 0));
  return {
    cases,
    rounds: all.map(({ objections, newlyKilled = 0 }) => ({ objections, newlyKilled })),
    suspectedBugs: bugs.map(reportedOf),
    ...(best?.path && best.text
      ? { offer: { path: best.path, text: best.text } }
      : { reason: all.at(-1)?.objections[0]?.message ?? "It holds a case whose expectation is in doubt." }),
  };
}

export function writeTarget(job: Job, target: Target): Promise<Attempt> {
  const { run, bench, baseline } = job;
  const key = `${target.file}:${target.name}`;
  const hashed = hashFunction(bench.root, baseline.report, target);
  const carried = readEarlierBugs(run.root, hashed, run.id);
  const context = contextOf(job, target);
  /** After each round, so that a run that is stopped loses none. */
  function saveBugs(versions: Gated[]): OpenBug[] {
    const bugs = openBugsIn(versions, carried);
    saveOpenBugs(run.root, hashed, run.id, bugs);
    return bugs;
  }
  return run.inWorkspace({}, async (workspace) => {
    mkdirSync(dirname(join(workspace.root, target.path)), { recursive: true });
    const listed = await run.askAgent(`${key}/cases`, {
      agent: "writer",
      workspace,
      prompt: run.prompt("write/cases", context),
    });
    if (listed.failure)
      return {
        rounds: [],
        suspectedBugs: carried.map(reportedOf),
        reason: `The agent did not list the cases: ${listed.failure}.`,
      };
    const cases = listed.text.trim().slice(-LONGEST_ANSWER);
    workspace.reset();
    run.decide(`${key}/cases`, "freeze");

    let earlier: Gated[] = [];
    // What the owner file holds already is not this agent's doing, and it may not take that out.
    const unbent = carried.filter((each) => !isBent(each, target.original ?? ""));
    async function gate(roundKey: string, offer: Offer | Objection): Promise<Gated> {
      if ("gate" in offer) return { objections: [offer] };
      const failed = [...unbent, ...earlier.flatMap(({ failedCases = [] }) => failedCases)];
      const objections = await gateText(bench, target, offer, failed);
      if (objections.length > 0) return { ...offer, objections };
      // Another try could only let a flaky test through, or find a milder reviewer.
      const same = earlier.find(({ path, text }) => path === offer.path && text === offer.text);
      if (same) return same;
      const gated = { ...offer, ...(await bench.borrow(() => gateRuns(bench, baseline, target, offer))) };
      const bugs = openBugsIn([...earlier, gated], carried);
      if (gated.survivors) gated.objections.push(...pinsIn(gated.survivors, target.open, bugs));
      if (gated.objections.length > 0 || !job.hasReviewer) return gated;
      const survivors = withoutMending(gated.survivors ?? [], bugs).map(briefOf);
      const facts = {
        missed: [],
        advice: [],
        ...gated,
        survivors,
        name: target.name,
        cases,
        runs: RUNS,
        doubted: bugs.map(reportedOf),
      };
      return { ...gated, objections: await review(job, roundKey, facts) };
    }

    const { rounds } = await loop<Gated>(run, key, {
      agent: "writer",
      workspace,
      rounds: job.rounds,
      prompt(done) {
        earlier = done.map(gatedIn);
        const last = earlier.at(-1);
        const path = earlier.findLast((each) => each.path)?.path ?? target.path;
        workspace.reset((each) => each !== path);
        const bugs = saveBugs(earlier);
        const survivors = withoutMending(earlier.findLast((each) => each.survivors)?.survivors ?? target.open, bugs);
        return run.prompt("write/test", {
          ...context,
          path,
          cases,
          last: last && { ...last, objections: last.objections.slice(0, MOST_OBJECTIONS) },
          doubted: bugs.map(reportedOf),
          // In the first round they would draw the agent from the cases to the code.
          survivors: last || context.exists ? survivors.slice(0, MOST_SURVIVORS).map(briefOf) : [],
        });
      },
      async gate(_turn, roundKey) {
        const facts = await gate(roundKey, readOffer(job, target, workspace));
        return { passed: facts.objections.length === 0, facts };
      },
      isFinal: ({ objections }) => earlier.length === 0 && objections[0]?.message === NOTHING_TO_ADD,
      goesOn: (gated) =>
        withoutMending(gated.survivors ?? [], openBugsIn([...earlier, gated], carried)).length > 0 &&
        gated.text !== earlier.at(-1)?.text,
    });
    earlier = rounds.map(gatedIn);
    const bugs = saveBugs(earlier);
    // A case that was left failing must not take the good tests with it.
    const { path, text = "", failedCases = [] } = earlier.findLast((each) => each.text) ?? {};
    const left = withoutFailed(text, failedCases);
    const rest = path && left ? [await run.step(`${key}/rest`, () => gate(`${key}/rest`, { path, text: left }))] : [];
    return attemptOf(cases, earlier, rest, bugs, target);
  });
}
