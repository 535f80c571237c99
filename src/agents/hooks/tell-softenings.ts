// Tells an agent, once, of each test that its change has skipped or softened. It is advice: `check` and CI judge.
import { existsSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { listSome } from "../../model/phrases.ts";
import type { StopEvent } from "./events.ts";
import { isAsItWas, type Look, type Notice, readState, statePath } from "./softened/state.ts";
import { rootsAbove } from "./tests-pass.ts";
import { isEdit, turnFromEnd } from "./transcript.ts";

const MOST_MILLISECONDS = 20_000;
const MOST_SHOWN = 10;

function findProject(folders: readonly string[]): string | undefined {
  const roots = rootsAbove(folders);
  const top = roots.at(-1);
  if (top === undefined || !existsSync(join(top, ".git"))) return undefined;
  const isProject = (root: string): boolean =>
    existsSync(join(root, "proofline.config.json")) || existsSync(join(root, "proofline.lock"));
  return roots.find(isProject) ?? top;
}

function readNotices(root: string): Notice[] {
  const last = readState<Look>(root, "look");
  if (last?.watched?.every((each) => isAsItWas(root, each))) return last.notices;
  // In a process of its own, as the parsers load only as modules, and most stops need none of them.
  const program = fileURLToPath(new URL("../../../dist/agents/hooks/softened/main.js", import.meta.url));
  // The copy of the hooks that serves a fresh clone comes without it.
  if (!existsSync(program)) return [];
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { status } = spawnSync(process.execPath, [program, root], { stdio: "ignore", timeout: MOST_MILLISECONDS });
  return (status === 0 && readState<Look>(root, "look")?.notices) || [];
}

/** A subagent that only read must not use up what its parent is to be told. */
function ownOf(notices: readonly Notice[], { isSubagent, transcript }: StopEvent): readonly Notice[] {
  if (!isSubagent || !transcript || notices.length === 0) return notices;
  const edits = [...turnFromEnd(transcript, true)].flatMap(({ blocks }) => blocks.filter(isEdit));
  return notices.filter(({ file }) => edits.some(({ input }) => JSON.stringify(input).includes(basename(file))));
}

interface Softenings {
  root?: string;
  notices: Notice[];
}

export function readSoftenings({ folders }: StopEvent): Softenings {
  const root = findProject(folders);
  return { root, notices: root ? readNotices(root) : [] };
}

/** Nothing, or one message. What it gives counts as told. */
export function tellSoftenings({ root, notices }: Softenings, event: StopEvent): string[] {
  if (!root || notices.length === 0) return [];
  const told = new Set(readState<string[]>(root, "told"));
  const fresh = ownOf(
    notices.filter(({ key }) => !told.has(key)),
    event,
  );
  if (fresh.length === 0) return [];
  writeFileSync(statePath(root, "told"), JSON.stringify([...told, ...fresh.map(({ key }) => key)]));
  const others = [...new Set(fresh.slice(MOST_SHOWN).map(({ file }) => file))];
  const lines = [
    "this change skips or softens tests, which CI may report:",
    ...fresh.slice(0, MOST_SHOWN).map(({ text }) => `- ${text}`),
    ...(others.length > 0 ? [`- ${fresh.length - MOST_SHOWN} more, in ${listSome(others)}`] : []),
    "Undo what you did not mean. If a change is right, or is not yours, say so in your answer. You are told this once.",
  ];
  return [lines.join("\n")];
}
