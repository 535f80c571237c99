// Whether an agent has grounds to say that tests pass.
import { existsSync, realpathSync } from "node:fs";
import { basename } from "node:path";
import { foldersUpFrom } from "../../system/paths.ts";
import type { PassClaim } from "./claims.ts";
import type { StopEvent } from "./events.ts";
import { changedSince, type LastVerdict, readVerdict, SCOPES, type Scope } from "./last-verdict.ts";
import { commandOf, isEdit, turnFromEnd } from "./transcript.ts";

const RUNS_TESTS =
  /^\W*(?:\w+=\S* |timeout \S+ |npx |bunx |(?:npm|pnpm|yarn) (?:exec )?|(?:uv|poetry) run |python3? -m )*(?:\S*\/)?(?:vitest|jest|mocha|ava|pytest|busted|node [^|]*?--test|(?:deno|bun|go|cargo|playwright) test|(?:npm|pnpm|yarn) (?:run )?test|proofline run)\b([^|>]*)/;
const PICKS_BY_NAME = /\s(?:-t|-k|-g|-run|--grep|--filter|--test-?[nN]ame-?[pP]attern)\b|::/;
const SHOWS_PASS = /\b[1-9]\d* pass|\bpass [1-9]|(?:\b|\\n)ok (?:\d| )|VERDICT: PASS/;
const SHOWS_FAILURE = /\b[1-9]\d* (?:fail|error)|\bfail [1-9]|FAIL|not ok/;

/** Each folder that may be the project's root. Above a checkout's top, a verdict would be about another tree. */
export function rootsAbove(folders: readonly string[]): string[] {
  const all = folders.filter(existsSync).flatMap((folder) => foldersUpFrom(realpathSync.native(folder)));
  const top = all.findIndex((folder) => existsSync(`${folder}/.git`));
  return top === -1 ? all : all.slice(0, top + 1);
}

export async function whyNoPass({ folders }: StopEvent): Promise<string | undefined> {
  for (const root of rootsAbove(folders)) {
    const last = readVerdict(root);
    if (!last) continue;
    if (last.verdict !== "PASS") return `the last verdict is ${last.verdict}`;
    const path = await changedSince(root, last);
    return path && `${path} changed after the last PASS`;
  }
  return "no run of the whole suite has passed on this tree";
}

/** Spaced so as to compare whole words: `cart` is in `src/cart.test.js`, and not in `carton.test.js`. */
const wordsOf = (text: string): string =>
  ` ${text
    .toLowerCase()
    .replace(/[\W_]+/g, " ")
    .trim()} `;

/** Whether a runner's argument stands for all of the subject. One file in `unit/` is not "the unit tests". */
function standsFor(argument: string, subject: string): boolean {
  return wordsOf(argument).endsWith(wordsOf(subject)) || wordsOf(basename(argument)).startsWith(wordsOf(subject));
}

/** Whether a verdict that `fits` is about the tree as it is. */
async function isRecorded(
  { folders }: StopEvent,
  scopes: readonly Scope[],
  fits: (last: LastVerdict) => boolean,
): Promise<boolean> {
  for (const root of rootsAbove(folders)) {
    for (const scope of scopes) {
      const last = readVerdict(root, scope);
      if (last && fits(last) && !(await changedSince(root, last, scope))) return true;
    }
  }
  return false;
}

/** Whether the turn's last run that names the subject passed, with no edit after it. */
function ranInTurn(subject: string, { transcript, isSubagent }: StopEvent): boolean {
  const results: Buffer[] = [];
  for (const { blocks } of transcript ? turnFromEnd(transcript, isSubagent) : []) {
    for (const block of blocks.toReversed()) {
      if (block.line) results.push(block.line);
      if (block.type !== "tool_use") continue;
      const parts = commandOf(block).split(/&&|\|\||[;\n]/);
      const at = parts.findLastIndex((part) =>
        RUNS_TESTS.exec(part)?.[1]
          ?.split(" ")
          .some((argument) => standsFor(argument, subject)),
      );
      if (isEdit(at === -1 ? block : { input: { command: parts.slice(at + 1).join("\n") } })) return false;
      if (at === -1) continue;
      const result = results.find((line) => line.includes(`"${block.id}"`))?.toString();
      if (result === undefined || block.input?.run_in_background || PICKS_BY_NAME.test(parts[at] ?? "")) return false;
      // Through a pipe, or with a command after it, the runner's exit code is lost.
      const isLast = at === parts.length - 1 && !/\|/.test(commandOf(block));
      return isLast || (SHOWS_PASS.test(result) && !SHOWS_FAILURE.test(result));
    }
  }
  return false;
}

/** By less than a PASS of the whole suite. */
async function isBacked({ subject, isVerdict }: PassClaim, event: StopEvent): Promise<boolean> {
  if (isVerdict) return isRecorded(event, SCOPES.slice(1), ({ verdict }) => verdict === "PASS");
  if (subject === undefined) return false;
  // Without a transcript, a run of one file by the runner itself cannot be seen, and is not denied.
  if ((event.turnUnknown && /[./]/.test(subject)) || ranInTurn(subject, event)) return true;
  const isNamed = (path: string): boolean => wordsOf(path).includes(wordsOf(subject));
  return isRecorded(
    event,
    ["files", "suite"],
    ({ passed = [], others = [] }) => passed.some(isNamed) && !others.some(isNamed),
  );
}

/** The first claim that nothing backs. */
export async function findUnbacked(
  claims: readonly PassClaim[],
  event: StopEvent,
  asked = whyNoPass(event),
): Promise<{ words: string; why: string } | undefined> {
  const why = await asked;
  if (!why) return undefined;
  for (const claim of claims) if (!(await isBacked(claim, event))) return { words: claim.words, why };
  return undefined;
}
