// What the `agent` commands share: their flags, the choice of agents, and how a stopped run ends.
import { type Command, Option } from "commander";
import type { AgentEvent } from "../agents/engine/events.ts";
import type { Run, RunOptions } from "../agents/engine/run.ts";
import { RunStopped } from "../agents/engine/stopped.ts";
import type { Agent } from "../model/agent-config.ts";
import { CONFIG_FILE, type Config } from "../model/config.ts";
import { UsageError } from "../model/errors.ts";
import { EXIT } from "../model/words.ts";
import { verdictLine } from "../render/terminal.ts";
import { plain } from "../render/terminal-text.ts";
import { withAttendedRun } from "./attended-run.ts";
import { type LimitFlags, parseCount, type RootFlags, rootOf, withLimits, withRoot } from "./flags.ts";
import { checkOut, type OutFlags, outOf, withOut } from "./out-folder.ts";

export interface AgentFlags extends RootFlags, OutFlags, LimitFlags {
  agent?: string;
  acp?: string;
  rounds: number;
  fresh?: boolean;
  ui?: boolean;
}

export function withAgentFlags(command: Command): Command {
  return withLimits(withOut(withRoot(command)))
    .option("--agent <command>", "a shell command that gets its prompt on standard input and edits files in its folder")
    .addOption(
      new Option("--acp <command>", "a shell command that speaks the Agent Client Protocol").conflicts("agent"),
    )
    .option("--rounds <n>", "how often the agent may try each task", parseCount, 3)
    .option("--fresh", "start anew, even where a stopped run could be resumed")
    .option("--ui", "serve a page on this machine, on which to watch the run, answer it and annotate its documents");
}

/** The flags' agent, or else the config's of this name, or else the config's "default". */
export function agentFor(name: string, { agent, acp, stall }: AgentFlags, { agents = {} }: Config): Agent {
  if ((agent ?? acp)?.trim() === "")
    throw new UsageError(`--${acp === undefined ? "agent" : "acp"} is empty. Give a shell command.`);
  const chosen = (agent ?? acp) === undefined ? (agents[name] ?? agents.default) : { command: agent, acp };
  if (chosen) return { ...chosen, stall: stall ?? chosen.stall };
  throw new UsageError(
    `No agent is named. Give --agent or --acp, or set "agents.${name}" or "agents.default" in ${CONFIG_FILE}.`,
  );
}

export const say = (line: string): void => console.error(plain(line));

function tell(event: AgentEvent): void {
  if (event.type === "prompt") say(`${event.key}: asking the ${event.agent}`);
  if (event.type === "answer" && event.failure) say(`${event.key}: ${event.failure}`);
  if (event.type === "resume") console.error("Resuming the stopped run. To start anew, give --fresh.");
  if (event.type === "permission" && !event.allowed)
    console.error(`Not permitted: ${plain(event.title)}. The agent's "allow" in ${CONFIG_FILE} permits kinds of tool.`);
}

export type Recipe = Pick<RunOptions, "recipe" | "inputs" | "agents" | "person" | "listeners" | "signal">;

/** Undefined where the run was stopped. The reason and the verdict have then been printed, and the exit code is set. */
export async function runRecipe<Result>(
  flags: AgentFlags,
  config: Config,
  recipe: Recipe,
  work: (run: Run) => Promise<Result>,
): Promise<Result | undefined> {
  const root = rootOf(flags);
  const out = outOf(root, flags);
  checkOut(out);
  const { ui, cap, fresh } = flags;
  const listeners = [tell, ...(recipe.listeners ?? [])];
  try {
    return await withAttendedRun({ ...recipe, root, out, listeners, prompts: config.prompts, ui, cap, fresh }, work);
  } catch (error) {
    if (!(error instanceof RunStopped)) throw error;
    const reason = plain(error.message, 2000).replace(/(?<![.?!])$/, ".");
    console.log(`Stopped: ${reason}\nThe same command resumes the run.`);
    process.stdout.write(verdictLine(error.verdict));
    process.exitCode = EXIT[error.stop ?? error.verdict];
    return undefined;
  }
}
