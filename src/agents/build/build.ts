// The recipe of `agent build`: audit, plan, gate A, and then each step, with gate B after the first and C after the last.
import { listSome } from "../../model/phrases.ts";
import { commitOf, git, isAncestor, tryGit } from "../../system/git.ts";
import type { Run } from "../engine/run.ts";
import { RunStopped } from "../engine/stopped.ts";
import { askAtGate, keepNotes, notesOf, removeQuestion } from "./ask.ts";
import { audit, GivenUp, makePlan } from "./direct.ts";
import { describePlan, describeWork } from "./documents.ts";
import type { BuildOptions, Built, Job, Plan, Progress } from "./job.ts";
import { findRunners } from "./runners.ts";
import { buildStep } from "./step.ts";

/** Only ever forward, and never under a working tree that has the branch checked out. */
function advanceBranch({ run, progress }: Job, commit: string): Promise<void> {
  const branch = `proofline/build-${run.id.slice(0, 8)}`;
  progress.branch = branch;
  return run.step(`branch/${commit}`, () => {
    const tip = tryGit(run.root, ["rev-parse", "--verify", "--quiet", `refs/heads/${branch}`]);
    if (tip === commit) return;
    if (tip && !isAncestor(run.root, tip, commit))
      throw new RunStopped(
        `${branch} has commits that are not this run's. Keep them with git branch -m ${branch} NAME`,
      );
    if (git(run.root, ["worktree", "list", "--porcelain"]).split("\n").includes(`branch refs/heads/${branch}`))
      throw new RunStopped(`${branch} is checked out, so it cannot take the next commit. Switch to another branch`);
    git(run.root, ["update-ref", "-m", "proofline agent build", `refs/heads/${branch}`, commit, tip ?? ""]);
  });
}

async function agreeOnPlan(job: Job, base: string): Promise<Plan> {
  const notes: string[] = [];
  for (let turn = 1; ; turn++) {
    const plan = await makePlan(job, base, turn, notes, job.progress.plan);
    job.progress.plan = plan;
    if (plan.red.length > 0) job.say(`Tests fail already in ${listSome(plan.red)}. Step 1 cannot pass until they do.`);
    const text = "Are the design, the steps and the acceptance tests right?";
    const reply = await askAtGate(job, "A", turn, text, () => describePlan(job, plan, base));
    if (reply.answer === "approve") {
      keepNotes(job, plan, reply);
      return plan;
    }
    notes.push(...notesOf(reply, "director"));
  }
}

/** Builds a step, and again for as long as a person sends it back. Gives its last commit. */
async function finishStep(job: Job, plan: Plan, step: number, built: Built, start: string): Promise<string> {
  const gate = step === plan.steps.length - 1 ? "C" : step === 0 ? "B" : undefined;
  for (let parent = start; ; built.revisions++) {
    const key = `step-${step + 1}${built.revisions ? `-revision-${built.revisions}` : ""}`;
    await buildStep(job, { key, plan, step, parent, built });
    if (built.outcome === "failed" || !built.judged)
      throw new GivenUp(`Step ${step + 1} did not pass, and a person stopped it.`);
    const { commit } = built.judged;
    if (commit !== parent) await advanceBranch(job, commit);
    if (!gate) return commit;
    const text =
      gate === "B"
        ? "The first step is built. Shall the rest go on like it?"
        : "All steps are built. Do you accept the work?";
    const reply = await askAtGate(job, gate, built.revisions + 1, text, () => describeWork(job, plan, commit));
    keepNotes(job, plan, reply);
    if (reply.answer === "approve") return commit;
    parent = commit;
  }
}

/** Fills `progress` as it goes, so that a run which stops has a report too. */
export async function build(run: Run, options: BuildOptions, progress: Progress): Promise<void> {
  // One that still waits is written again.
  removeQuestion(run);
  const runners = await run.step("runners", () => findRunners(run.root, options.config));
  const job: Job = { ...options, run, progress, runners, notes: [] };
  const base = await run.step("base", () => commitOf(run.root, "HEAD"));
  progress.base = base;
  try {
    await audit(job, base);
    const plan = await agreeOnPlan(job, base);
    await advanceBranch(job, plan.commit);
    let commit = plan.commit;
    for (const [at, step] of plan.steps.entries()) {
      const built: Built = { ...step, repairs: 0, revisions: 0, outcome: "failed" };
      progress.steps.push(built);
      commit = await finishStep(job, plan, at, built, commit);
    }
  } catch (error) {
    if (!(error instanceof GivenUp)) throw error;
    progress.failure = error.message;
    run.decide("build", "give-up", error.message);
  }
}
