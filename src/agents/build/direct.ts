// The director's part: the audit, the design, and then the tests. The design comes first, so that it cannot quote them.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { lockFiles } from "../../guard/lock/lock.ts";
import { tryGit } from "../../system/git.ts";
import { loop, type Outcome, type Round } from "../engine/loop.ts";
import { commitChanges } from "../engine/workspace/commits.ts";
import type { Workspace } from "../engine/workspace/workspace.ts";
import { ask, notesOf } from "./ask.ts";
import { objectWithEmptyStubs } from "./empty-stubs.ts";
import { type Job, type Plan, verifyCommit } from "./job.ts";
import { DESIGN_FILE, objectToDesign, objectToFiles, objectToRun, parseKept, parseSteps } from "./plan-gates.ts";

/** The director used up its rounds. */
export class GivenUp extends Error {}

interface Objected {
  objections: string[];
}

export const objectionsOf = (round: Round<Objected> | undefined): string[] =>
  round?.turn.failure ? [`The agent did not finish: ${round.turn.failure}`] : (round?.facts?.objections ?? []);

/** Gives the facts of the round that had no objection. */
function direct<Facts extends Objected>(
  job: Job,
  key: string,
  { template, commit, context }: { template: string; commit: string; context?: object },
  judge: (workspace: Workspace, said: string) => Facts | Promise<Facts>,
): Promise<Facts> {
  const { run, rounds, page, requirements, runners } = job;
  const { answers } = job.progress;
  return run.step(key, async () => {
    const outcome: Outcome<Facts> = await run.inWorkspace({ commit }, (workspace) =>
      loop<Facts>(run, key, {
        agent: "director",
        workspace,
        rounds,
        prompt(earlier) {
          // Only the tests' task must add files and change none, and its agent could not tell what to put back.
          if (template === "tests") undoAllButTests(job, workspace);
          const objections = objectionsOf(earlier.at(-1));
          return run.prompt(`build/${template}`, { page, requirements, answers, runners, objections, ...context });
        },
        async gate({ text }) {
          const facts = await judge(workspace, text);
          return { passed: facts.objections.length === 0, facts };
        },
      }),
    );
    const last = outcome.rounds.at(-1);
    if (outcome.passed && last?.facts) return last.facts;
    throw new GivenUp(`The director's ${template} did not pass. ${objectionsOf(last).join(" ")}`);
  });
}

function undoAllButTests(job: Job, workspace: Workspace): void {
  const refused = workspace.changes().filter((change) => objectToFiles(job, "", [change]).length > 0);
  workspace.reset((path) => refused.some((change) => change.path === path));
}

function parseAudit(said: string): Objected & { questions: string[] } {
  const questions = [...said.matchAll(/^[-*#\d. ]*QUESTION[ \d]*:\**(.+)$/gm)].map(([, text = ""]) => text.trim());
  const isClear = questions.length > 0 || /^\W*NO QUESTIONS\W*$/m.test(said);
  return { questions, objections: isClear ? [] : ['The answer had no line "QUESTION: …", nor "NO QUESTIONS".'] };
}

/** Goes on until the director has no question left. Only a person can answer one. */
export async function audit(job: Job, commit: string): Promise<void> {
  for (let turn = 1; ; turn++) {
    const key = `audit-${turn}`;
    const found = await direct(job, key, { template: "audit", commit }, (_, said) => parseAudit(said));
    if (found.questions.length === 0) return;
    const questions = found.questions.map((text, at) => `${at + 1}. ${text}`).join("\n");
    const question = { kind: "open-questions", text: `The director asks:\n${questions}` };
    const reply = await ask(job, key, question, [{ title: "Requirements", markdown: job.page }]);
    job.progress.answers.push({ questions, answer: [reply.answer, ...notesOf(reply, "director")].join("\n") });
  }
}

/** `earlier` is the plan that a person sent back, and `notes` are all that they wrote on plans. */
export async function makePlan(job: Job, base: string, turn: number, notes: string[], earlier?: Plan): Promise<Plan> {
  const { root } = job.run;
  const designing = { template: "design", commit: base, context: { notes, design: earlier?.design } };
  const {
    design,
    stubs,
    commit: stubbed,
  } = await direct(job, `design-${turn}`, designing, (workspace) => {
    const design = workspace.changes().find(({ path }) => path === DESIGN_FILE)?.text ?? "";
    rmSync(join(workspace.root, DESIGN_FILE), { force: true, recursive: true });
    const objections = objectToDesign(job, design, workspace.changes());
    const stubs = workspace
      .changes()
      .flatMap(({ path, kind, text }) => (text && kind !== "link" && !path.startsWith("../") ? path : []));
    return { objections, design, stubs, commit: commitChanges(root, workspace, base, "Add the design's stubs") };
  });

  const kept = parseKept(design, job.requirements);
  const sentBack = Object.entries(earlier?.files ?? {}).map(([path, text]) => ({ path, text }));
  const testing = { template: "tests", commit: stubbed, context: { notes, design, kept, files: sentBack } };
  const { files, tests, red, commit } = await direct(job, `tests-${turn}`, testing, async (workspace) => {
    const changes = workspace.changes().filter(({ path }) => !isIgnored(workspace, path));
    const files = Object.fromEntries(changes.map(({ path, text = "" }) => [path, text]));
    const objections = objectToFiles(job, design, changes);
    if (objections.length > 0) return { objections, files, tests: [], red: [], commit: stubbed };
    lockFiles(workspace.root, Object.keys(files), true);
    const commit = commitChanges(root, workspace, stubbed, "Add the acceptance tests, locked and hidden");
    const tried = await objectToRun(job, { files, kept }, commit, await verifyCommit(job, commit, base));
    if (tried.objections.length > 0) return { ...tried, files, commit };
    return { ...tried, objections: await objectWithEmptyStubs(job, workspace, { base, stubs, files }), files, commit };
  });
  return { design, steps: parseSteps(design, job.requirements), kept, tests, files, red, commit };
}

/** Such as what a build left when the director tried its tests. */
function isIgnored({ root }: Workspace, path: string): boolean {
  return tryGit(root, ["check-ignore", "--", `./${path}`]) !== undefined;
}
