// One step: a builder works, we verify, a reviewer reads, and a person decides once the rounds are used up.

import { newInFile } from "../../guard/change/new-in-diff.ts";
import { readHidden } from "../../guard/lock/hidden.ts";
import { LOCK_FILE } from "../../guard/lock/lock-file.ts";
import { CONFIG_FILE } from "../../model/config.ts";
import { fileAt, git, treeAt } from "../../system/git.ts";
import type { Gate } from "../engine/events.ts";
import { loop } from "../engine/loop.ts";
import type { Document } from "../engine/person.ts";
import { askReviewer } from "../engine/review.ts";
import { commitChanges } from "../engine/workspace/commits.ts";
import type { Workspace } from "../engine/workspace/workspace.ts";
import { ask, codeBlock, diffBlock, keepNotes } from "./ask.ts";
import { objectionsOf } from "./direct.ts";
import { type Built, type Job, type Judged, type Plan, UNREAD, verifyCommit } from "./job.ts";
import { judgeStep } from "./step-gates.ts";

export interface Work {
  key: string;
  plan: Plan;
  /** From 0. */
  step: number;
  parent: string;
  /** It is counted up as the work goes on. */
  built: Built;
}

type Standing = Pick<Judged, "objections" | "canAccept" | "isUnreviewed">;

const MOST_DIFF = 200_000;

/** Without hidden files: a builder that guesses the path of one would otherwise find its text among the removed lines. */
export function readDiff(root: string, from: string, to: string): string {
  const isHidden = readHidden(root, { commit: from })?.isHidden;
  const diff = ["diff", "--relative", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", from, to];
  const hidden = git(root, [...diff, "--name-only", "-z"])
    .split("\0")
    .filter((path) => path !== "" && isHidden?.(path));
  const text = git(root, [...diff, "--", ".", ...hidden.map((path) => `:(exclude,literal)${path}`)]);
  return text.length > MOST_DIFF ? `${text.slice(0, MOST_DIFF)}\n(The rest is cut off.)` : text;
}

function contextOf({ page, progress: { answers }, notes, runners }: Job, { plan, step, built }: Work): object {
  const { title, requirements, revisions } = built;
  const [kept, red] = [plan.kept ?? [], step === 0 && revisions === 0 ? plan.red : []];
  return {
    page,
    answers,
    notes,
    kept,
    red,
    runners,
    design: plan.design,
    number: step + 1,
    title,
    requirements,
    revisions,
  };
}

async function judge(job: Job, work: Work, workspace: Workspace, key: string): Promise<Judged> {
  const { run } = job;
  const { plan, step, parent, built } = work;
  const message = `${built.revisions ? "Revise step" : "Step"} ${step + 1}: ${built.title}\n\nRequirements: ${built.requirements.join(", ")}`;
  const commit = commitChanges(run.root, workspace, parent, message);
  // An earlier builder may have done this step's work too, but only tests can show that.
  const hasTests = plan.tests.some(({ requirement }) => built.requirements.includes(requirement));
  if (commit === parent && (built.revisions > 0 || !hasTests))
    return { commit, objections: ["No file was changed."], reasons: [], canAccept: true };
  const paths = treeAt(run.root, commit);
  const isHidden = readHidden(run.root, { commit: parent })?.isHidden;
  const isVisible = (path: string): boolean => paths.has(path) && !isHidden?.(path);
  const before = treeAt(run.root, parent);
  const rules = [CONFIG_FILE, LOCK_FILE].filter((path) => paths.get(path) !== before.get(path));
  function isAsItWas(file: string, line: number): boolean {
    const [old, now] = [parent, commit].map((each) => fileAt(run.root, each, file));
    return old !== undefined && now !== undefined && !newInFile(old, now, [line])(line, "surroundings");
  }
  const asked = { plan, step, isVisible, isAsItWas, rules };
  const judged = { commit, ...judgeStep(await verifyCommit(job, commit, parent), asked) };
  return judged.objections.length > 0 ? judged : reviewStep(job, work, key, judged);
}

/** `judged` has passed our own gates. The reviewer sees no hidden test either, so its words can go to the builder. */
async function reviewStep(job: Job, work: Work, key: string, judged: Judged): Promise<Judged> {
  const { commit } = judged;
  const context = { ...contextOf(job, work), diff: readDiff(job.run.root, work.parent, commit) };
  const task = { template: "build/review", context, sees: { commit } };
  const { passed, text, noVerdict } = await askReviewer(job.run, key, task);
  const objections = passed ? [] : [noVerdict ?? "The reviewer did not pass it."];
  return { ...judged, review: text, objections, isUnreviewed: noVerdict !== undefined };
}

function describeStuck({ run }: Job, { parent }: Work, objections: string[], judged?: Judged): Document[] {
  const reasons = judged?.reasons.join("\n");
  return [
    { title: "What stands against it", markdown: codeBlock(objections.join("\n")) },
    ...(reasons
      ? [{ title: "What verify said, later steps included", markdown: codeBlock(reasons), onlyFor: "director" }]
      : []),
    ...(judged?.review ? [{ title: "The reviewer's opinion", markdown: judged.review }] : []),
    ...(judged ? [{ title: "Diff", markdown: diffBlock(readDiff(run.root, parent, judged.commit)) }] : []),
  ];
}

async function attempt(job: Job, work: Work, workspace: Workspace): Promise<void> {
  const { run } = job;
  const { built } = work;
  let told: { objections?: string[]; review?: string } = {};
  const gateOf = (facts: Judged): Gate<Judged> => ({ passed: facts.objections.length === 0, facts });
  async function buildInRounds(key: string): Promise<Standing> {
    // With more rounds on a resume, a person's answer would be taken for work that they never saw.
    const rounds = await run.step(`${key}/rounds`, () => job.rounds);
    const outcome = await loop<Judged>(run, key, {
      agent: "builder",
      workspace,
      rounds,
      prompt(earlier) {
        const last = earlier.at(-1);
        if (last) told = { objections: objectionsOf(last), review: last.facts?.review };
        if (told.objections) built.repairs++;
        return run.prompt("build/step", { ...contextOf(job, work), objections: told.objections, review: told.review });
      },
      gate: async (_, round) => gateOf(await judge(job, work, workspace, round)),
      isFinal: ({ isUnreviewed }) => isUnreviewed === true,
    });
    const last = outcome.rounds.at(-1);
    // A turn that failed was undone, so the files are those that were judged last.
    const judged = outcome.rounds.findLast(({ facts }) => facts)?.facts ?? built.judged;
    built.judged = judged && { ...judged, results: judged.results ?? built.judged?.results };
    return { ...last?.facts, objections: objectionsOf(last) };
  }
  async function reviewAgain(key: string, judged: Judged): Promise<Standing> {
    const { facts } = await run.gate(key, workspace, async () => gateOf(await reviewStep(job, work, key, judged)));
    built.judged = facts;
    return facts;
  }
  let unreviewed: Judged | undefined;
  for (let turn = 1; ; turn++) {
    const key = turn === 1 ? work.key : `${work.key}-retry-${turn - 1}`;
    const { objections, canAccept, isUnreviewed } = await (unreviewed
      ? reviewAgain(key, unreviewed)
      : buildInRounds(key));
    const { judged } = built;
    built.outcome = objections.length === 0 ? "passed" : "failed";
    if (objections.length === 0) return;

    told = { objections, review: judged?.review };
    // The builder has not yet heard of a FAIL that came late.
    const isBuildersTurn = unreviewed && !isUnreviewed;
    unreviewed = isUnreviewed ? judged : undefined;
    if (isBuildersTurn) continue;
    const state = isUnreviewed ? "passes its tests, and a retry asks only the reviewer" : "has used up its rounds";
    const unread = canAccept && judged?.review === undefined ? [UNREAD] : [];
    const text = `Step ${work.step + 1} ${state}. ${[...objections, ...unread].join(" ")}`;
    const question = { kind: "stuck", text, choices: ["retry", ...(canAccept ? ["accept"] : []), "stop"] };
    const reply = await ask(job, `${key}/stuck`, question, describeStuck(job, work, objections, judged));
    keepNotes(job, work.plan, reply);
    if (reply.answer === "accept") built.outcome = "accepted";
    if (reply.answer !== "retry") return;
  }
}

/** A resumed run takes a finished step from the log, and opens no workspace for it. */
export async function buildStep(job: Job, work: Work): Promise<void> {
  const { built, notes } = await job.run.step(work.key, async () => {
    await job.run.inWorkspace({ commit: work.parent }, (workspace) => attempt(job, work, workspace));
    return { built: work.built, notes: job.notes };
  });
  Object.assign(work.built, built);
  job.notes = [...notes];
}
