// Whether an agent has grounds to say that tests pass.
import { existsSync, realpathSync } from "node:fs";
import { basename } from "node:path";
import { foldersUpFrom } from "../../system/paths.ts";
import type { PassClaim } from "./claims.ts";
import type { StopEvent } from "./events.ts";
import { changedSince, readVerdict, SCOPES, type Scope } from "./last-verdict.ts";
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

function whyNoPass(roots: readonly string[]): string | undefined {
  for (const root of roots) {
    const last = readVerdict(root);
    if (!last) continue;
    if (last.verdict !== "PASS") return `the last verdict is ${last.verdict}`;
    const path = changedSince(root, last);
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

function isRecordedAsPassed(subject: string, roots: readonly string[]): boolean {
  return roots.some((root) =>
    (["files", "suite"] satisfies Scope[]).some((scope) => {
      const last = readVerdict(root, scope);
      const isNamed = (path: string): boolean => wordsOf(path).includes(wordsOf(subject));
      return last?.passed?.some(isNamed) && !last.others?.some(isNamed) && !changedSince(root, last, scope);
    }),
  );
}

/** The whole suite's is looked at first, by `whyNoPass`. */
function hasLesserPass(roots: readonly string[]): boolean {
  return roots.some((root) =>
    SCOPES.slice(1).some((scope) => {
      const last = readVerdict(root, scope);
      return last?.verdict === "PASS" && !changedSince(root, last, scope);
    }),
  );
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

/** The first claim that nothing backs. */
export function findUnbacked(
  claims: readonly PassClaim[],
  event: StopEvent,
): { words: string; why: string } | undefined {
  const roots = rootsAbove(event.folders);
  const why = whyNoPass(roots);
  if (!why) return undefined;
  const isBacked = ({ subject }: PassClaim): boolean =>
    subject !== undefined &&
    // Without a transcript, a run of one file by the runner itself cannot be seen, and is not denied.
    ((event.turnUnknown && /[./]/.test(subject)) || ranInTurn(subject, event) || isRecordedAsPassed(subject, roots));
  const claim = claims.find((each) => !(each.isVerdict ? hasLesserPass(roots) : isBacked(each)));
  return claim && { words: claim.words, why };
}
