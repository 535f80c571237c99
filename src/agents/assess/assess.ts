// The recipe of `agent assess`: measure, ask until the answer is valid, and hold what it says against the facts.
import { z } from "zod";
import { listChanged } from "../../guard/change/working-tree.ts";
import type { CheckRequest } from "../../guard/check/check.ts";
import { readHidden } from "../../guard/lock/hidden.ts";
import type { Config } from "../../model/config.ts";
import { plural } from "../../model/phrases.ts";
import type { Report } from "../../model/report.ts";
import { mostTelling } from "../../model/telling.ts";
import { isSourcePath, isTestPath } from "../../source/kinds.ts";
import { headCommit } from "../../system/git.ts";
import type { Limits } from "../../system/watchdog.ts";
import { loop, type Round } from "../engine/loop.ts";
import type { Run } from "../engine/run.ts";
import type { Workspace } from "../engine/workspace/workspace.ts";
import { type Bench, benchIn } from "../write/bench.ts";
import { ANSWERS, type Kind, type Opinion, parseAnswer } from "./answers.ts";
import type { Assessment, Reproduction } from "./assessment.ts";
import { factsForPrompt, measureChange, measureSuite } from "./facts.ts";
import { checkPlaces, pathOf } from "./places.ts";
import { CAP_SECONDS, tryTest } from "./reproduce.ts";
import { idOf } from "./store.ts";

export interface AssessOptions {
  kind: Kind;
  /** A stranger's text. */
  input: string;
  config: Config;
  rounds: number;
  change?: { request: CheckRequest; checklist: string[] };
  limits(): Limits;
}

/** With no fault, the round passed. */
interface Gated {
  faults: string[];
  opinion?: Opinion;
  reproduction?: Reproduction;
}

const LONGEST_TEST = 200_000;
const LONGEST_ANSWER = 20_000;

/** Of the agent's work, only the text of the one test file is taken over to the bench. */
async function gateTest(bench: Bench, workspace: Workspace, named: string, report?: Report): Promise<Gated> {
  const file = pathOf({ file: named });
  const { text, kind } = workspace.changes().find(({ path }) => path === file) ?? {};
  if (!isTestPath(file, bench.config.conventions) || isSourcePath(file, bench.config))
    return { faults: [`testFile: ${file} is not the path of a test.`] };
  if (text === undefined || kind === "link" || text.length > LONGEST_TEST)
    return { faults: [`testFile: no text of at most ${plural(LONGEST_TEST, "character")} was written to ${file}.`] };
  const counts = (name: string): boolean => !report?.tests.some((old) => old.file === file && old.name === name);
  const trial = await bench.borrow(() => tryTest(bench, { file, text, counts }));
  const faults = trial.outcome === "red" ? [] : [`${file} is not red on the unchanged code. ${trial.note}`];
  return { faults, reproduction: { file, text, ...trial } };
}

function faultsOf({ turn, facts }: Round<Gated>): string[] {
  return facts?.faults ?? [`The agent did not finish: ${turn.failure}.`];
}

/** Opinion never blocks: only `check` can give a FAIL. */
function verdictOf(
  rounds: Round<Gated>[],
  best?: Round<Gated>,
  check?: Report,
): Pick<Assessment, "verdict" | "reasons"> {
  const last = best ?? rounds.at(-1);
  const what = best ? "The bug was not reproduced" : "No answer was valid";
  const own = last?.passed ? [] : [`${what} in ${plural(rounds.length, "round")}. ${last ? faultsOf(last)[0] : ""}`];
  if (check && check.verdict !== "PASS") return { verdict: check.verdict, reasons: [...check.reasons, ...own] };
  return { verdict: own.length > 0 ? "INCONCLUSIVE" : "PASS", reasons: own };
}

export function assess(
  run: Run,
  { kind, input, config, change, limits, ...options }: AssessOptions,
): Promise<Assessment> {
  const commit = headCommit(run.root);
  const hasEdits = commit !== undefined && listChanged(run.root, "HEAD", [run.out]).length > 0;
  const checklist = change?.checklist ?? [];
  return run.inWorkspace({}, async (ours) => {
    const bench = benchIn(ours, run, config, limits);
    const measured = await (change ? measureChange(change.request) : measureSuite(bench));
    const { report } = measured;
    const context = {
      input,
      seconds: CAP_SECONDS,
      facts: factsForPrompt(measured, input),
      checklist: checklist.map((item, at) => `${at + 1}. ${item}`).join("\n"),
      schema: JSON.stringify(z.toJSONSchema(ANSWERS[kind], { io: "input" })),
    };

    async function gate(said: string, workspace: Workspace): Promise<Gated> {
      const { opinion, faults } = parseAnswer(kind, said, checklist.length);
      if (!opinion || !("isBug" in opinion)) return { opinion, faults };
      const isNeeded = opinion.isBug === "yes";
      if (!opinion.testFile)
        return { opinion, faults: isNeeded ? ["testFile: a bug needs a test that shows it."] : [] };
      const tried = await gateTest(bench, workspace, opinion.testFile, report);
      return { ...tried, opinion, faults: isNeeded ? tried.faults : [] };
    }

    const { rounds } = await run.inWorkspace({}, (workspace) =>
      loop<Gated>(run, kind, {
        agent: "assessor",
        workspace,
        rounds: options.rounds,
        prompt(earlier) {
          // The agent must see the code as our run of its test does.
          workspace.reset((path) => !isTestPath(path, config.conventions));
          const last = earlier.at(-1);
          const told = last && { faults: faultsOf(last), answer: last.turn.text.slice(-LONGEST_ANSWER) };
          return run.prompt(`assess/${kind}`, { ...context, last: told });
        },
        async gate({ text }) {
          const facts = await gate(text, workspace);
          return { passed: facts.faults.length === 0, facts };
        },
      }),
    );

    const best = rounds.findLast(({ facts }) => facts?.opinion);
    const { opinion, reproduction } = best?.facts ?? {};
    return {
      formatVersion: 1,
      id: idOf(kind, input, run.id),
      kind,
      at: new Date().toISOString(),
      commit,
      hasEdits,
      input,
      ...verdictOf(rounds, best, change && report),
      notes: measured.notes,
      rounds: rounds.length,
      totals: report?.totals,
      opinion,
      places: await checkPlaces(bench.root, opinion?.places ?? [], report, {
        reproduction,
        isHidden: readHidden(run.root)?.isHidden,
      }),
      reproduction,
      checklist: change?.checklist,
      check: change &&
        report && {
          base: change.request.base,
          answers: report.change?.answers ?? [],
          findings: mostTelling(report.findings),
        },
    };
  });
}
