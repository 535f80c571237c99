import type { Command } from "commander";
import type { AgentEvent } from "../agents/engine/events.ts";
import { withFirstSuites } from "../agents/write/first-suites.ts";
import type { Gated } from "../agents/write/gates.ts";
import { dismissBugs } from "../agents/write/open-bugs.ts";
import type { Discard } from "../agents/write/rounds.ts";
import { listFunctions, type Named, topOfNext } from "../agents/write/targets.ts";
import { type WriteOptions, write } from "../agents/write/write.ts";
import { capLeft } from "../collect/ending.ts";
import { methodOf } from "../collect/method.ts";
import { loadConfig } from "../config/load.ts";
import type { Config } from "../model/config.ts";
import { messageOf, UsageError } from "../model/errors.ts";
import { listSome, plural } from "../model/phrases.ts";
import { resolveScopeOfTargets } from "../mutate/plan/scope.ts";
import { findMissingTargets } from "../mutate/targets/missing.ts";
import { plain } from "../render/terminal-text.ts";
import { type AgentFlags, agentFor, runRecipe, say, withAgentFlags } from "./agent-flags.ts";
import { conclude, outOf } from "./conclude.ts";
import { parseCount, rootOf } from "./flags.ts";
import { readStoredWork } from "./last-work.ts";
import { listMutableSources, readTargets } from "./mutation-flags.ts";
import { fetchDiscarded, sendCandidates } from "./review-queue.ts";
import { type ServiceFlags, withService } from "./service-flags.ts";

interface Flags extends AgentFlags, ServiceFlags {
  targets?: string;
  limit: number;
  reviewer?: string;
  submit?: boolean;
  dismiss?: boolean;
}

const NO_TARGET = "`next` lists no untested function and no survivor. Name a target, or run `proofline mutate` first.";

/** Undefined where none is named. */
async function readNamed(
  root: string,
  config: Config,
  typed: string[],
  { targets }: Flags,
): Promise<Named[] | undefined> {
  const sources = listMutableSources(root, config);
  if (targets !== undefined) {
    if (typed.length > 0) throw new UsageError("Give either targets or --targets, not both.");
    const listed = readTargets(targets).map(({ file, name }) => ({ file, name }));
    const missing = await findMissingTargets(root, listed, sources);
    if (missing.length === 0) return listed;
    throw new UsageError(
      plain(`${targets} names what the source lacks: ${listSome(missing)}. Run proofline targets again.`),
    );
  }
  if (typed.length === 0) return undefined;
  const named = await listFunctions(root, sources, await resolveScopeOfTargets(root, typed, sources));
  if (named.length > 0) return named;
  throw new UsageError(plain(`There is no function in ${listSome(typed)}. Name a file that has one.`));
}

/** A service that cannot be reached stops only a run that needs it, and before the agent has worked. */
async function fetchDiscards(flags: Flags): Promise<Discard[]> {
  if (!flags.submit && !flags.url && !process.env.PROOFLINE_URL) return [];
  try {
    return await fetchDiscarded(flags);
  } catch (error) {
    if (flags.submit) throw error;
    say(`The reasons for earlier discards are left out of the prompts. ${messageOf(error)}`);
    return [];
  }
}

function tellOfGate(event: AgentEvent): void {
  if (event.type !== "gate") return;
  const { objections, newlyKilled = 0, survivors = [] } = event.facts as Gated;
  const passed = `passed, with ${plural(newlyKilled, "new kill")} and ${plural(survivors.length, "survivor")}`;
  say(`${event.key}: ${objections[0] ? `refused. ${objections[0].message}` : passed}`);
}

function dismiss(root: string, named: Named[] | undefined): void {
  if (!named) throw new UsageError("--dismiss needs a target. Name the function, as FILE:FUNCTION.");
  const lines = dismissBugs(root, named).flatMap(({ file, name, bugs }) =>
    bugs.map(({ test }) => plain(`Dismissed the suspected bug in ${file}:${name}: ${test}`)),
  );
  console.log(lines.join("\n") || "No suspected bug is open there.");
}

async function runWrite(typed: string[], flags: Flags): Promise<void> {
  const began = performance.now();
  const root = rootOf(flags);
  const config = loadConfig(root);
  if (flags.dismiss) return dismiss(root, await readNamed(root, config, typed, flags));
  if (methodOf({}, config).kind === "command")
    throw new UsageError(
      '"command" in the config gives no per-test facts, which the gates need. Set "runner" or "each".',
    );
  if (flags.reviewer?.trim() === "") throw new UsageError("--reviewer is empty. Give a shell command.");
  const reviewer =
    flags.reviewer === undefined ? config.agents?.reviewer : { command: flags.reviewer, stall: flags.stall };
  const agents = { writer: agentFor("writer", flags, config), ...(reviewer && { reviewer }) };
  const named = await readNamed(root, config, typed, flags);
  const options: WriteOptions = {
    config: withFirstSuites(
      root,
      config,
      named?.map(({ file }) => file),
    ),
    choose: (suite) => named ?? topOfNext(suite, readStoredWork(outOf(root, flags)), flags.limit),
    rounds: flags.rounds,
    hasReviewer: reviewer !== undefined,
    discards: await fetchDiscards(flags),
    submit: flags.submit
      ? async ({ path, text }) => (await sendCandidates(root, [{ path, content: text }], flags))[0]?.url
      : undefined,
    limits: () => ({ cap: capLeft(flags.cap, began) }),
    say,
  };
  const recipe = { recipe: "write", inputs: { targets: named ?? flags.limit }, agents, listeners: [tellOfGate] };
  const written = await runRecipe(flags, config, recipe, (run) => write(run, options));
  if (!written) return;
  const { evidence, before, writing } = written;
  const notes = writing.targets.length === 0 ? [NO_TARGET] : [];
  // With it, findings that were there before do not block.
  const baseline = before.tests.length > 0 ? before : undefined;
  // The run was of a copy, so the stop hook must not take it for one of the working tree.
  await conclude(evidence, root, { out: flags.out }, { writing, baseline, notes, record: false });
}

export function defineWrite(command: Command): void {
  withService(withAgentFlags(command))
    .argument("[target...]", "FILE or FILE:FUNCTION (default: the top of next)")
    .option("--targets <file>", "the functions that proofline targets wrote to this file")
    .option("--limit <n>", "with no target, take this many from next", parseCount, 3)
    .option(
      "--reviewer <command>",
      "an agent that must pass each test too, and sees only the cases, the test and the facts",
    )
    .option("--submit", "send what passes to the review queue, and leave the working tree as it is")
    .option("--dismiss", "forget the targets' suspected bugs, as the product is right, and ask no agent")
    .action(runWrite);
}
