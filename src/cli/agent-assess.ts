import { createReadStream } from "node:fs";
import { Argument, type Command } from "commander";
import { KINDS, type Kind } from "../agents/assess/answers.ts";
import { type AssessOptions, assess } from "../agents/assess/assess.ts";
import type { Assessment } from "../agents/assess/assessment.ts";
import { readChecklist } from "../agents/assess/checklist.ts";
import { renderMarkdown, renderText } from "../agents/assess/render.ts";
import { type Accuracy, accuracyOf, findGuess, guessesOf, scoreGuess } from "../agents/assess/score.ts";
import { accuracySection, scoreSection, sectionsOf } from "../agents/assess/sections.ts";
import { readGuesses, saveAssessment } from "../agents/assess/store.ts";
import type { AgentEvent } from "../agents/engine/events.ts";
import type { Run } from "../agents/engine/run.ts";
import { removedHooks } from "../agents/setup/removed-hooks.ts";
import { capLeft } from "../collect/ending.ts";
import { methodOf } from "../collect/method.ts";
import { loadConfig } from "../config/load.ts";
import { messageOf, UsageError } from "../model/errors.ts";
import { EXIT } from "../model/words.ts";
import { verdictLine } from "../render/terminal.ts";
import { colorsFor, jsonLine, plain } from "../render/terminal-text.ts";
import { commitOf, mergeBase } from "../system/git.ts";
import { decodeText } from "../system/text.ts";
import { type AgentFlags, agentFor, runRecipe, say, withAgentFlags } from "./agent-flags.ts";
import { findBase } from "./change-flags.ts";
import { rootOf } from "./flags.ts";
import { diagnosticsPath, fullestEvidencePath, outOf } from "./out-folder.ts";

interface Flags extends AgentFlags {
  base?: string;
  checklist?: string;
  fix?: boolean;
  mutants: boolean;
  fixedBy?: string;
  json?: boolean;
}

const MOST_KILOBYTES = 256;

/** It stops reading at the limit, so that a stream with no end is refused too. */
async function readInput(file: string): Promise<string> {
  const name = file === "-" ? "Standard input" : plain(file);
  let bytes = Buffer.alloc(0);
  try {
    for await (const chunk of file === "-" ? process.stdin : createReadStream(file)) {
      bytes = Buffer.concat([bytes, chunk]);
      if (bytes.length > MOST_KILOBYTES << 10) break;
    }
  } catch (error) {
    throw new UsageError(`${name} cannot be read: ${messageOf(error)}. Give a text file, or - for standard input.`);
  }
  if (bytes.length > MOST_KILOBYTES << 10)
    throw new UsageError(`${name} is larger than ${MOST_KILOBYTES} KB. Cut it to what is to be assessed.`);
  const text = decodeText(bytes);
  if (text.trim() !== "" && !text.includes("\0")) return text;
  throw new UsageError(`${name} is ${text.includes("\0") ? "not text" : "empty"}. Give the text to be assessed.`);
}

function refuseStrayFlags(kind: Kind, { base, checklist, fix, mutants, fixedBy }: Flags): void {
  if (fixedBy !== undefined && kind !== "bug") throw new UsageError("--fixed-by is for a bug. Leave it out.");
  const ofChange = {
    "--base": base !== undefined && fixedBy === undefined,
    "--checklist": checklist !== undefined,
    "--fix": fix,
    "--no-mutants": !mutants,
  };
  const [stray] = Object.entries(ofChange).find(([, isGiven]) => isGiven) ?? [];
  if (stray && kind !== "change") throw new UsageError(`${stray} is for a change. Leave it out.`);
}

function changeOf(root: string, flags: Flags): AssessOptions["change"] {
  const { cap, stall, fix, mutants, base = findBase(root) } = flags;
  mergeBase(root, base);
  const out = outOf(root, flags);
  const files = { out, evidenceFile: fullestEvidencePath(out), diagnosticsFile: diagnosticsPath(out) };
  return {
    request: { root, base, cap, stall, fix, mutants, ...files, args: [], accept: [], notesOn: removedHooks, say },
    checklist: readChecklist(root, base, flags.checklist),
  };
}

function tellOfGate(event: AgentEvent): void {
  if (event.type === "gate" && !event.passed) say(`${event.key}: ${(event.facts as { faults: string[] }).faults[0]}`);
}

interface Saved {
  assessment: Assessment;
  markdown: string;
  accuracy?: Accuracy;
}

function save(run: Run, assessment: Assessment, accuracy?: Accuracy): Saved {
  const sections = [...sectionsOf(assessment), ...(accuracy ? [accuracySection(accuracy)] : [])];
  const markdown = renderMarkdown(assessment, sections);
  run.show("assessment", { title: "Assessment", markdown });
  return { assessment, accuracy, markdown: saveAssessment(run.out, assessment, markdown) };
}

function print({ assessment, markdown, accuracy }: Saved, { json }: Flags): void {
  const { score } = assessment;
  const { verdict } = score ?? assessment;
  const sections =
    score && accuracy ? [scoreSection(score, assessment), accuracySection(accuracy)] : sectionsOf(assessment);
  console.log(
    json
      ? jsonLine({ ...assessment, accuracy, markdown })
      : `${renderText(assessment, sections, colorsFor(process.stdout))}\nFor a comment: ${plain(markdown)}`,
  );
  process.stdout.write(verdictLine(verdict));
  process.exitCode = EXIT[verdict];
}

async function runScore(file: string, fixedBy: string, flags: Flags, limits: AssessOptions["limits"]) {
  const root = rootOf(flags);
  const out = outOf(root, flags);
  const fix = commitOf(root, fixedBy);
  const before = commitOf(root, flags.base ?? `${fixedBy}^`);
  const { guesses, unreadable } = readGuesses(out);
  for (const path of unreadable) say(`${path} in ${out} is damaged, and is left out. Restore it, or delete it.`);
  const wanted = guesses.some(({ id }) => id === file) ? file : await readInput(file);
  const guess = findGuess(guesses, wanted, { root, fix });
  const { length } = guessesOf(guesses, wanted);
  if (length > 1)
    say(
      `Scoring ${guess.id}, the newest from before the fix of this text's ${length} assessments. For another, give its id.`,
    );
  const recipe = { recipe: "assess-score", inputs: { id: guess.id, fix, before }, agents: {} };
  return runRecipe(flags, loadConfig(root), recipe, async (run) => {
    guess.score = await run.step("score", () => scoreGuess(guess, { root, fix, before, limits, signal: run.signal }));
    return save(run, guess, accuracyOf(guesses));
  });
}

async function runAgent(kind: Kind, file: string, flags: Flags, limits: AssessOptions["limits"]) {
  const root = rootOf(flags);
  const config = loadConfig(root);
  if (kind === "bug" && methodOf({}, config).kind === "command")
    throw new UsageError('"command" in the config cannot show that one test is red. Set "runner" or "each".');
  const agents = { assessor: agentFor("assessor", flags, config) };
  const change = kind === "change" ? changeOf(root, flags) : undefined;
  const input = await readInput(file);
  const inputs = { kind, input, base: change?.request.base, checklist: change?.checklist };
  return runRecipe(flags, config, { recipe: "assess", inputs, agents, listeners: [tellOfGate] }, async (run) => {
    say("Measuring the project");
    return save(run, await assess(run, { kind, input, config, change, rounds: flags.rounds, limits }));
  });
}

async function runAssess(kind: Kind, file: string, flags: Flags): Promise<void> {
  const began = performance.now();
  const limits = () => ({ cap: capLeft(flags.cap, began) });
  refuseStrayFlags(kind, flags);
  const { fixedBy } = flags;
  const saved = await (fixedBy === undefined
    ? runAgent(kind, file, flags, limits)
    : runScore(file, fixedBy, flags, limits));
  if (saved) print(saved, flags);
}

export function defineAssess(command: Command): void {
  withAgentFlags(command)
    .addArgument(new Argument("<kind>", "what the text describes").choices(KINDS))
    .argument("<file>", "the text, or - for standard input")
    .option("--fixed-by <commit>", "score the saved guess about this bug against its fix, with no agent")
    .option("--base <ref>", "where the change or the fix starts (default: the default branch, or the fix's parent)")
    .option("--checklist <file>", "the list to screen a change against, read from the base")
    .option("--fix", "the change mends a bug, so a new or edited test must fail without it")
    .option("--no-mutants", "leave the changed lines unmutated")
    .option("--json", "print the assessment as one line of JSON, before the verdict's line")
    .action(runAssess);
}
