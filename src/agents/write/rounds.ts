// One function: the cases first, then rounds of writing and gating.
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { listSome } from "../../model/phrases.ts";
import type { Objection, WrittenTarget } from "../../model/writing.ts";
import { readText } from "../../system/text.ts";
import { loop, type Round } from "../engine/loop.ts";
import type { Run } from "../engine/run.ts";
import type { Workspace } from "../engine/workspace/workspace.ts";
import { readAnswer } from "../judge/answer.ts";
import type { Bench } from "./bench.ts";
import { type Baseline, briefOf, type Gated, gateRuns, RUNS } from "./gates.ts";
import { isBent, suspectedBugsIn } from "./suspected-bugs.ts";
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

function contextOf({ bench, baseline, discards }: Job, target: Target) {
  const { file, name, path, draft, original } = target;
  const lines = readText(join(bench.root, file)).split(/\r?\n/);
  const source = baseline.report.functions
    .filter((each) => each.file === file && each.name === name)
    .flatMap(({ line, endLine }) => lines.slice(line - 1, endLine).map((text, at) => `${line + at}  ${text}`));
  const isOwn = (each: Discard): number => Number(owns(each.path, target, bench.config.conventions));
  const nearest = discards.toSorted((a, b) => isOwn(b) - isOwn(a)).slice(0, MOST_DISCARDS);
  return { file, name, path, draft, exists: original !== undefined, source: source.join("\n"), discards: nearest };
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
  if (!own) return { gate: "scope", message: `Nothing was written to ${target.path}` };
  if (own.text === undefined || own.kind === "link")
    return { gate: "text", message: `${own.path} was removed, or is no plain file of UTF-8 text.` };
  return { path: own.path, text: own.text };
}

async function review({ run }: Job, key: string, context: object): Promise<Objection[]> {
  const prompt = run.prompt("write/review", context);
  const { text, failure } = await run.inWorkspace({ empty: true }, (workspace) =>
    run.askAgent(`${key}/review`, { agent: "reviewer", prompt, workspace }),
  );
  const { verdict, reason } = readAnswer(text, undefined);
  if (verdict === "PASS" && !failure) return [];
  const isHeard = verdict === "FAIL" && !failure;
  const message = isHeard ? text.trim().slice(-LONGEST_ANSWER) : `The reviewer gave no verdict: ${failure ?? reason}.`;
  return [{ gate: "reviewer", message }];
}

function gatedIn({ turn, facts }: Round<Gated>): Gated {
  return facts ?? { objections: [{ gate: "agent", message: `The agent did not finish: ${turn.failure}.` }] };
}

function attemptOf(cases: string, all: Gated[]): Attempt {
  const failed = all.flatMap(({ failedCases = [] }) => failedCases);
  const [best] = all
    .filter(({ objections, text = "" }) => objections.length === 0 && !failed.some((each) => isBent(each, text)))
    .reverse()
    .sort((a, b) => (b.newlyKilled ?? 0) - (a.newlyKilled ?? 0));
  return {
    cases,
    rounds: all.map(({ objections, newlyKilled = 0 }) => ({ objections, newlyKilled })),
    suspectedBugs: suspectedBugsIn(all),
    ...(best?.path && best.text
      ? { offer: { path: best.path, text: best.text } }
      : { reason: all.at(-1)?.objections[0]?.message ?? "It holds a case whose expectation is in doubt." }),
  };
}

export function writeTarget(job: Job, target: Target): Promise<Attempt> {
  const { run, bench, baseline } = job;
  const key = `${target.file}:${target.name}`;
  const context = contextOf(job, target);
  return run.inWorkspace({}, async (workspace) => {
    mkdirSync(dirname(join(workspace.root, target.path)), { recursive: true });
    const listed = await run.askAgent(`${key}/cases`, {
      agent: "writer",
      workspace,
      prompt: run.prompt("write/cases", context),
    });
    if (listed.failure)
      return { rounds: [], suspectedBugs: [], reason: `The agent did not list the cases: ${listed.failure}.` };
    const cases = listed.text.trim().slice(-LONGEST_ANSWER);
    workspace.reset();
    run.decide(`${key}/cases`, "freeze");

    let earlier: Gated[] = [];
    async function gate(roundKey: string): Promise<Gated> {
      const offer = readOffer(job, target, workspace);
      if ("gate" in offer) return { objections: [offer] };
      const objections = await gateText(
        bench,
        target,
        offer,
        earlier.flatMap(({ failedCases = [] }) => failedCases),
      );
      if (objections.length > 0) return { ...offer, objections };
      // Another try could only let a flaky test through, or find a milder reviewer.
      const same = earlier.find(({ path, text }) => path === offer.path && text === offer.text);
      if (same) return same;
      const gated = { ...offer, ...(await bench.borrow(() => gateRuns(bench, baseline, target, offer))) };
      if (gated.objections.length > 0 || !job.hasReviewer) return gated;
      return { ...gated, objections: await review(job, roundKey, { ...gated, name: target.name, cases, runs: RUNS }) };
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
        const survivors = earlier.findLast((each) => each.survivors)?.survivors ?? target.open;
        return run.prompt("write/test", {
          ...context,
          path,
          cases,
          last: last && { ...last, objections: last.objections.slice(0, MOST_OBJECTIONS) },
          doubted: suspectedBugsIn(earlier),
          // In the first round they would draw the agent from the cases to the code.
          survivors: last || context.exists ? survivors.slice(0, MOST_SURVIVORS).map(briefOf) : [],
        });
      },
      async gate(_turn, roundKey) {
        const facts = await gate(roundKey);
        return { passed: facts.objections.length === 0, facts };
      },
      goesOn: ({ survivors = [], text }) => survivors.length > 0 && text !== earlier.at(-1)?.text,
    });
    return attemptOf(cases, rounds.map(gatedIn));
  });
}
