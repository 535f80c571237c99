import { rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { codeBlock } from "../agents/build/ask.ts";
import { build } from "../agents/build/build.ts";
import type { Progress } from "../agents/build/job.ts";
import { reportOn } from "../agents/build/report.ts";
import { parseRequirements } from "../agents/build/requirements.ts";
import type { AgentEvent } from "../agents/engine/events.ts";
import type { Run } from "../agents/engine/run.ts";
import { RunStopped } from "../agents/engine/stopped.ts";
import { hashOf } from "../agents/engine/workspace/snapshots.ts";
import { capLeft } from "../collect/ending.ts";
import { methodOf } from "../collect/method.ts";
import { loadConfig } from "../config/load.ts";
import { listChanged } from "../guard/change/working-tree.ts";
import type { Agent } from "../model/agent-config.ts";
import type { BuildReport } from "../model/build-report.ts";
import { UsageError } from "../model/errors.ts";
import { listSome } from "../model/phrases.ts";
import { EXIT } from "../model/words.ts";
import { renderBuildPage, renderBuildText } from "../render/build.ts";
import { verdictLine } from "../render/terminal.ts";
import { atomicWrite } from "../system/atomic-write.ts";
import { git, headCommit } from "../system/git.ts";
import { readText } from "../system/text.ts";
import { type AgentFlags, agentFor, runRecipe, say, withAgentFlags } from "./agent-flags.ts";
import { rootOf } from "./flags.ts";
import { diagnosticsPath, outOf } from "./out-folder.ts";

interface Flags extends AgentFlags {
  unattended?: boolean;
  answer?: string;
  note?: string;
}

const MOST_KILOBYTES = 256;

function readPage(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UsageError(`There is no file ${file}. Name the file that holds the requirements.`);
  if (stats.size <= MOST_KILOBYTES << 10) return readText(file);
  throw new UsageError(
    `${file} is over ${MOST_KILOBYTES} KB, and goes into every prompt. Split it into several builds.`,
  );
}

function warnOfFamily(builder: Agent, reviewer: Agent): string[] {
  const [one, other] = [builder, reviewer].map(({ family }) => family?.trim().toLowerCase());
  const isOneProgram = (builder.command ?? builder.acp) === (reviewer.command ?? reviewer.acp);
  if (one && other && one !== other && !isOneProgram) return [];
  const cause =
    isOneProgram || (one && one === other)
      ? "The builder and the reviewer are of one model family, so they may miss the same faults."
      : "The config does not say whether the builder and the reviewer are of one model family.";
  return [`Warning: ${cause} Give "agents.builder" and "agents.reviewer" each its own agent and "family".`];
}

function tellOfGate(event: AgentEvent): void {
  if (event.type !== "gate") return;
  const [first] = (event.facts as { objections: string[] }).objections;
  say(`${event.key}: ${first ? `refused. ${first}` : "passed"}`);
}

/** Gives the text for a person. The design is on no branch, as it is no part of the product. */
function publish(out: string, { plan }: Progress, report: BuildReport, shown = report): string {
  const page = join(out, "agent/build.html");
  const design = join(out, "agent/design.md");
  atomicWrite(join(out, "agent/build.json"), `${JSON.stringify(report, null, 2)}\n`);
  atomicWrite(page, renderBuildPage(report));
  if (plan) atomicWrite(design, plan.design);
  else rmSync(design, { force: true });
  return `${renderBuildText(shown)}\n${plan ? `Design: ${design}\n` : ""}Report: ${page}`;
}

function sayHowToAnswer({ events }: Run): void {
  const last = events.at(-1);
  if (last?.type !== "question") return;
  const answer = last.choices ? `${last.choices.join("|")}, and --note TEXT if you have one` : "TEXT";
  console.log(`To go on, give the same command with --answer ${answer}.`);
}

async function runBuild(file: string, flags: Flags): Promise<void> {
  const began = performance.now();
  const root = rootOf(flags);
  const out = outOf(root, flags);
  const config = loadConfig(root);
  const page = readPage(file);
  const requirements = parseRequirements(page, file);
  if (methodOf({}, config).kind === "command")
    throw new UsageError('"command" in the config gives no result for each test. Set "runner" or "each".');
  if (flags.answer?.trim() === "" || (flags.note !== undefined && flags.answer === undefined))
    throw new UsageError("Give --answer some text. A --note goes with it.");
  const [director, builder, reviewer] = [
    agentFor("director", flags, config),
    agentFor("builder", flags, config),
    agentFor("reviewer", flags, config),
  ];
  git(root, ["rev-parse", "--git-dir"]);
  if (!headCommit(root)) throw new UsageError(`${root} has no commit yet. Commit the project, then build on it.`);
  const warnings = warnOfFamily(builder, reviewer);
  for (const warning of warnings) say(warning);
  const dirty = listChanged(root, "HEAD", [out, resolve(file)]);
  if (dirty.length > 0) say(`The build starts from a commit, and has no part of your changes to ${listSome(dirty)}.`);

  const options = {
    ...{ config, page, requirements, say, rounds: flags.rounds, unattended: flags.unattended === true },
    diagnosticsFile: diagnosticsPath(join(out, "agent")),
    limits: () => ({ cap: capLeft(flags.cap, began), stall: flags.stall }),
  };
  const recipe = {
    recipe: "build",
    inputs: { requirements: hashOf(page) },
    agents: { director, builder, reviewer },
    listeners: [tellOfGate],
    reply: flags.answer === undefined ? undefined : { answer: flags.answer, note: flags.note },
  };
  const result = await runRecipe(flags, config, recipe, async (run) => {
    const progress: Progress = { steps: [], gates: [], answers: [] };
    try {
      await build(run, options, progress);
      const report = reportOn(requirements, progress, undefined, warnings);
      const text = publish(out, progress, report);
      run.show("result", { title: "Result", markdown: codeBlock(text) });
      return { text, verdict: report.verdict };
    } catch (thrown) {
      const error = thrown instanceof RunStopped ? thrown : run.signal.reason;
      if (!(error instanceof RunStopped)) throw thrown;
      // Why it stopped is printed with the verdict.
      const report = reportOn(requirements, progress, error, warnings);
      console.log(publish(out, progress, report, reportOn(requirements, progress)));
      sayHowToAnswer(run);
      throw error;
    }
  });
  if (!result) return;
  console.log(result.text);
  process.stdout.write(verdictLine(result.verdict));
  process.exitCode = EXIT[result.verdict];
}

export function defineBuild(command: Command): void {
  withAgentFlags(command)
    .argument("<requirements>", "a text file with numbered requirements")
    .option("--unattended", "pass gates A, B and C with no person, and record that")
    .option("--answer <text>", "answer the question at which the run stopped, and go on")
    .option("--note <text>", "with --answer: what the next agent should know")
    .action(runBuild);
}
