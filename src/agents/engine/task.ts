// Gives one task to one agent, in a new process with a new context.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Agent } from "../../model/agent-config.ts";
import { describeStop } from "../../system/watchdog.ts";
import { blindEnvironment, withFullPath } from "../elsewhere.ts";
import { type Asking, answerForOutside, askPerson } from "./ask-person.ts";
import { driveCommand } from "./drivers/command.ts";
import type { Driver, McpServer, Said } from "./drivers/driver.ts";
import type { AgentEvent, Turn } from "./events.ts";
import { keyWithin } from "./journal.ts";
import { notesFor, type SentNote } from "./notes.ts";
import type { Prompts } from "./prompts.ts";
import { RunStopped } from "./stopped.ts";
import { type Change, MOST_MEGABYTES } from "./workspace/snapshots.ts";
import type { Workspace } from "./workspace/workspace.ts";

export interface Task {
  /** The name of one of the run's agents. */
  agent: string;
  prompt: string;
  workspace: Workspace;
  mcpServers?: readonly McpServer[];
  /** Seconds for this task, in place of the agent's own. */
  cap?: number;
}

export interface Setting extends Asking {
  root: string;
  agents: Record<string, Agent>;
  diagnosticsFile: string;
  prompts: Prompts;
}

const DEFAULT_LIMITS = { cap: 1800, stall: 900 };

async function loadDriver({ acp }: Agent): Promise<Driver> {
  return acp === undefined ? driveCommand : (await import("./drivers/acp/acp.ts")).driveAcp;
}

/** The log holds every change, so that a resumed run can make it again. */
function whyNotLoggable(changes: readonly Change[]): string | undefined {
  const odd = changes.find(({ kind }) => kind === "other");
  if (odd) return `it left ${odd.path}, which is no readable file of at most ${MOST_MEGABYTES} MB`;
  const size = changes.reduce((sum, { path, text, base64 }) => sum + path.length + (text ?? base64 ?? "").length, 0);
  return size > MOST_MEGABYTES << 20 ? `its changes exceed ${MOST_MEGABYTES} MB` : undefined;
}

/** pi, for one, ends its turn as if all were well when its model answers with an error. */
function whySilent({ acp }: Agent, since: readonly AgentEvent[], changes: readonly Change[]): string | undefined {
  const hasActed = since.some(
    (event) => event.type !== "note" && !(event.type === "message" && event.kind === "stderr"),
  );
  if (acp === undefined || hasActed || changes.length > 0) return undefined;
  return "it said nothing and used no tool. Check that it can reach its model, and is signed in";
}

/** A script may be named from the project's folder, or from the one in which the command was typed. */
function commandFor({ acp, command }: Agent, root: string, workspace: Workspace): string {
  const isThere = (path: string): boolean => existsSync(join(workspace.root, path));
  return withFullPath(withFullPath(acp ?? command ?? "", root, isThere), process.cwd(), isThere);
}

function withNotes(prompt: string, all: readonly SentNote[], prompts: Prompts): string {
  // Text of several lines would be fenced as data, and a person's own words are to be followed.
  const notes = all.flatMap((note) => (note.isPassedOn ? [] : { ...note, lines: note.text.split(/\r?\n/) }));
  return notes.length > 0 ? `${prompt.trimEnd()}\n\n${prompts("notes", { notes })}` : prompt;
}

export async function giveTask(setting: Setting, key: string, task: Task): Promise<Turn> {
  const { root, journal, signal, diagnosticsFile } = setting;
  const { workspace } = task;
  const agent = setting.agents[task.agent];
  if (!agent) throw new Error(`The run has no agent named ${task.agent}.`);
  const visit = workspace.visit();
  const earlier = journal.recall("answer", key);
  if (earlier && Array.isArray(earlier.changes) && visit.replay(earlier.changes))
    return { text: earlier.text, failure: earlier.failure, changes: earlier.changes };

  const drive = await loadDriver(agent);
  const cap = task.cap ?? agent.cap ?? DEFAULT_LIMITS.cap;
  const limits = { cap, stall: agent.stall ?? DEFAULT_LIMITS.stall, signal, diagnosticsFile };
  const changedOutside = visit.watchOutside();
  const began = performance.now();
  const notes = notesFor(journal.events, key, task.agent);
  const ids = notes.length > 0 ? notes.map(({ id }) => id) : undefined;
  const prompt = withNotes(task.prompt, notes, setting.prompts);
  journal.record({ type: "prompt", key, agent: task.agent, text: prompt, notes: ids });
  const asked = journal.events.length;
  let said: Said;
  try {
    said = await drive({
      command: commandFor(agent, root, workspace),
      prompt,
      cwd: workspace.root,
      top: workspace.top,
      mcpServers: task.mcpServers ?? [],
      allow: agent.allow ?? [],
      limits,
      env: { ...blindEnvironment(root, workspace.root), PROOFLINE_TOKEN: undefined, PROOFLINE_ADMIN_TOKEN: undefined },
      report: (activity) => journal.record({ key, ...activity }),
      ask: async (question, withdrawn) =>
        (
          await askPerson(
            { ...setting, signal: AbortSignal.any([signal, withdrawn]) },
            keyWithin(journal, key),
            question,
          )
        ).answer,
    });
  } finally {
    await answerForOutside(setting, key, changedOutside());
  }
  if (said.stop && said.stop !== "cap") {
    signal.throwIfAborted();
    throw new RunStopped(`the agent "${task.agent}" was stopped: ${describeStop(said.stop, limits)}`, said.stop);
  }
  const made = visit.finish();
  const failure = said.stop
    ? describeStop(said.stop, limits)
    : (said.failure ?? whySilent(agent, journal.events.slice(asked), made) ?? whyNotLoggable(made));
  if (failure) visit.undo();
  const turn = { text: said.text, failure, changes: failure ? [] : made };
  journal.record({ type: "answer", key, agent: task.agent, seconds: secondsSince(began), ...turn });
  return turn;
}

export const secondsSince = (began: number): number => Math.round(performance.now() - began) / 1000;
