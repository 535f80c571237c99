// A recipe is a plain async function of a Run. A resumed run calls it again from the top, and each call below that
// the log has a result for, under the same key, gives that result at once.
import { join } from "node:path";
import type { Agent } from "../../model/agent-config.ts";
import { messageOf, UsageError } from "../../model/errors.ts";
import type { Stop } from "../../model/words.ts";
import { describeStop, LONGEST_TIMER, SIGNALS } from "../../system/watchdog.ts";
import { answerForOutside, askPerson } from "./ask-person.ts";
import type { AgentEvent, Gate, Listener, Turn } from "./events.ts";
import { isWithin, type Journal, openJournal } from "./journal.ts";
import { openLog } from "./log.ts";
import type { Document, Person, Question, Reply } from "./person.ts";
import { loadPrompts, type Prompts } from "./prompts.ts";
import { RunStopped } from "./stopped.ts";
import { giveTask, type Setting, secondsSince, type Task } from "./task.ts";
import { hashOf } from "./workspace/snapshots.ts";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "./workspace/workspace.ts";

export interface RunOptions {
  root: string;
  out: string;
  recipe: string;
  /** What the user asked for. Only a run with the same recipe, inputs and agents is resumed. */
  inputs: unknown;
  agents: Record<string, Agent>;
  /** The folder of the project's own prompts. */
  prompts?: string;
  /** Seconds for the whole run. */
  cap?: number;
  /** Starts anew, even where a stopped run could be resumed. */
  fresh?: boolean;
  person?: Person;
  /** Answers the question at which the run had stopped. */
  reply?: Reply;
  listeners?: readonly Listener[];
  /** Aborting stops the run as a signal to this process does, or with its reason, if that is a RunStopped. */
  signal?: AbortSignal;
}

export interface Run {
  /** The same after a resume, and different for each new run. */
  id: string;
  root: string;
  out: string;
  resumed: boolean;
  /** All so far, those from before a resume included. */
  events: readonly AgentEvent[];
  /** Aborted when the run must stop. Give it to whatever a step or a gate starts. */
  signal: AbortSignal;
  /** Fills a template of `templates/prompts`. */
  prompt: Prompts;
  /** Does the work once. Its result must survive JSON. */
  step<Result>(key: string, work: () => Result | Promise<Result>): Promise<Result>;
  /** The workspace is removed when `use` has ended, however it ends. */
  inWorkspace<Result>(options: WorkspaceOptions, use: (workspace: Workspace) => Promise<Result>): Promise<Result>;
  askAgent(key: string, task: Task): Promise<Turn>;
  /** Judges a workspace, and undoes what judging did to it. It is done again on a resume if the files differ. */
  gate<Facts>(key: string, workspace: Workspace, judge: () => Promise<Gate<Facts>>): Promise<Gate<Facts>>;
  decide(key: string, decision: string, reason?: string): void;
  askPerson(key: string, question: Question): Promise<Reply>;
  /** Logs what a person says unasked, for the next prompt. */
  note(id: string, text: string): void;
  /** Puts a document on the page without asking anything. A later one of the same key replaces it. */
  show(key: string, document: Document): void;
}

/** So that a first run and a resumed one go on from the same value. */
const asLogged = <Value>(value: Value): Value => JSON.parse(JSON.stringify({ value })).value;

function runOf(setting: Setting, out: string): Run {
  const { root, journal, signal, prompts: prompt } = setting;
  const used = new Set<string>();
  async function begin(type: string, key: string): Promise<void> {
    if (used.has(`${type} ${key}`)) throw new Error(`The recipe uses the key "${key}" for a second ${type}.`);
    used.add(`${type} ${key}`);
    // A signal that came during synchronous work is heard only now.
    await new Promise((resolve) => setImmediate(resolve));
    signal.throwIfAborted();
  }
  return {
    id: journal.id,
    resumed: journal.resumed,
    events: journal.events,
    root,
    out,
    signal,
    prompt,
    async step<Result>(key: string, work: () => Result | Promise<Result>) {
      await begin("step", key);
      const earlier = journal.recall("step", key);
      if (earlier) return earlier.value as Result;
      const value = asLogged(await work());
      // What a stop cut short is no result.
      signal.throwIfAborted();
      journal.record({ type: "step", key, value });
      return value;
    },
    async inWorkspace(options, use) {
      signal.throwIfAborted();
      const workspace = openWorkspace(root, out, options);
      try {
        return await use(workspace);
      } finally {
        workspace.close();
      }
    },
    async askAgent(key, task) {
      await begin("task", key);
      return giveTask(setting, key, task);
    },
    async gate<Facts>(key: string, workspace: Workspace, judge: () => Promise<Gate<Facts>>) {
      await begin("gate", key);
      const { tree, watchOutside, undo } = workspace.visit();
      const earlier = journal.recall("gate", key);
      if (earlier?.tree === tree) return { passed: earlier.passed, facts: earlier.facts as Facts };
      const changedOutside = watchOutside();
      const began = performance.now();
      const { passed, facts } = asLogged(await judge().finally(() => answerForOutside(setting, key, changedOutside())));
      signal.throwIfAborted();
      undo();
      journal.record({ type: "gate", key, tree, seconds: secondsSince(began), passed, facts });
      return { passed, facts };
    },
    decide(key, decision, reason) {
      if (journal.recall("decision", key)?.decision !== decision)
        journal.record({ type: "decision", key, decision, reason });
    },
    show: (key, document) => journal.record({ type: "document", key, ...document }),
    note: (id, text) => journal.record({ type: "note", id, text }),
    async askPerson(key, question) {
      await begin("question", key);
      const earlier = journal.recall("reply", key);
      return earlier
        ? { answer: earlier.answer, note: earlier.note, notes: earlier.notes }
        : askPerson(setting, key, question);
    },
  };
}

/** Logs a reply that was given with the command, so that the recipe finds its question answered. */
function answerWaiting(journal: Journal, reply: Reply): void {
  const last = journal.events.findLast(({ type }) => type === "question" || type === "reply");
  if (last?.type !== "question" || isWithin(last.key))
    throw new UsageError("No stopped run waits for an answer. Leave out --answer.");
  if (last.choices?.includes(reply.answer) === false)
    throw new UsageError(`The answer must be one of: ${last.choices?.join(", ")}. The question is: ${last.text}`);
  journal.record({ type: "reply", key: last.key, by: "person", ...reply });
}

/** Gives the signal that the cap, a signal to this process or the caller aborts, and the function that stops listening. */
function listenForStop(options: RunOptions): [AbortSignal, () => void] {
  const { cap, signal } = options;
  const controller = new AbortController();
  const stop = (why: Stop): void => controller.abort(new RunStopped(describeStop(why, options), why));
  const onSignal = (): void =>
    signal?.reason instanceof RunStopped ? controller.abort(signal.reason) : stop("signal");
  const timer = cap === undefined ? undefined : setTimeout(stop, Math.min(cap * 1000, LONGEST_TIMER), "cap");
  for (const name of SIGNALS) process.once(name, onSignal);
  signal?.addEventListener("abort", onSignal);
  if (signal?.aborted) onSignal();
  function release(): void {
    clearTimeout(timer);
    for (const name of SIGNALS) process.off(name, onSignal);
    signal?.removeEventListener("abort", onSignal);
  }
  return [controller.signal, release];
}

/** Starts or resumes a run. It has ended once the recipe returns. If that throws, as with RunStopped, it can be resumed. */
export async function withRun<Result>(options: RunOptions, recipe: (run: Run) => Promise<Result>): Promise<Result> {
  const { root, out, inputs, agents, person } = options;
  const prompts = loadPrompts(root, options.prompts);
  // Limits are no part of it, as a run that they stopped is resumed with higher ones.
  const commands = Object.entries(agents).map(([name, { command, acp }]) => [name, command, acp]);
  const identity = hashOf(JSON.stringify([root, options.recipe, inputs, commands.sort()]));
  const log = openLog(out);
  const [signal, release] = listenForStop(options);
  try {
    const journal = openJournal(log, { type: "start", recipe: options.recipe, identity, inputs, agents }, options);
    const diagnosticsFile = join(out, "agent/diagnostics.txt");
    try {
      if (options.reply) answerWaiting(journal, options.reply);
      const result = await recipe(runOf({ root, agents, journal, person, signal, diagnosticsFile, prompts }, out));
      journal.record({ type: "end" });
      return result;
    } catch (thrown) {
      const error = signal.aborted && !(thrown instanceof RunStopped) ? signal.reason : thrown;
      journal.record({ type: "stop", stop: error instanceof RunStopped ? error.stop : null, reason: messageOf(error) });
      throw error;
    }
  } finally {
    release();
    log.close();
  }
}
