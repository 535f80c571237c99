import { resolve, win32 } from "node:path";
import { LOCK_FILE } from "../../guard/lock/lock-file.ts";
import { slashed } from "../../system/paths.ts";
import { parseShell, ShellSyntaxError, type Step } from "../../system/shell/parse.ts";
import type { Answer, Call, SearchCall, ShellCall } from "./events.ts";
import { Blocked, type Fence, HiddenRead } from "./fence.ts";
import { looseGlobs } from "./shell/exclusions.ts";
import { followScript } from "./shell/follow.ts";
import { narrowScript } from "./shell/narrow.ts";
import { searchFilter } from "./shell/search-commands.ts";

const ALLOW: Answer = { kind: "allow" };
const TOO_WIDE = `this would search files that are hidden by ${LOCK_FILE}.`;
const SEARCHES = /grep$|^(rg|git)$/;

/** An answer that silently lacks a file would mislead, so the agent is asked first. */
const warningOf = (alsoOmits?: string): string => (alsoOmits ? ` (it also leaves out ${alsoOmits})` : "");

function decideScript(call: ShellCall, fence: Fence): Answer {
  // PowerShell is close enough to sh for naming files, once its slashes and its escape are out of the way.
  const parse = (text: string): Step[] =>
    parseShell(call.powershell ? slashed(text, win32).replaceAll("`", "\\") : text);
  try {
    followScript(parse(call.script), call.cwd, fence);
    return ALLOW;
  } catch (error) {
    const narrowed = error instanceof HiddenRead && narrowScript(call.script, call.cwd, fence, parse);
    if (!narrowed) throw error;
    const { script, added, alsoOmits } = narrowed;
    if (script === undefined) return { kind: "block", reason: `${TOO_WIDE} Add ${added} to the search.` };
    const reason = `${TOO_WIDE} Run this, which leaves them out${warningOf(alsoOmits)}:\n${script}`;
    // Only a search is rewritten unasked. Any other command would do less than the agent thinks.
    const isRewritten = call.canNarrow && !alsoOmits && SEARCHES.test(error.program ?? "");
    return isRewritten ? { kind: "narrow", call: { ...call, script }, reason } : { kind: "block", reason };
  }
}

function checkSearch({ path: folder, cwd, globs, types }: SearchCall, fence: Fence): void {
  const wanted = searchFilter(globs, types);
  // A glob with a slash may be written from the searched folder or from the current one.
  const from = slashed(resolve(folder).slice(cwd.length + 1));
  const mayInclude = from !== "" && globs.some((glob) => !glob.startsWith("!"));
  const fromHere = searchFilter(globs, types, `${from}/`);
  fence.check("read-under", folder, (path) => wanted(path) || (mayInclude && fromHere(path)));
}

function decideSearch(call: SearchCall, fence: Fence): Answer {
  fence.check("read", call.path);
  if (call.prints === "names") return ALLOW;
  try {
    checkSearch(call, fence);
    return ALLOW;
  } catch (error) {
    if (!(error instanceof HiddenRead)) throw error;
    const { words, alsoOmits } = looseGlobs(call.path, call.cwd, fence);
    // Some tools take only one glob.
    const added = words.length > 1 ? [`!**/{${words.map((glob) => glob.slice("!**/".length)).join(",")}}`] : words;
    const narrowed = { ...call, globs: [...call.globs, ...added] };
    checkSearch(narrowed, fence);
    const globs = narrowed.globs.join(" ");
    const way = call.excludesBy
      ? `add ${added.map((glob) => glob.slice(1)).join(" ")} to "${call.excludesBy}"`
      : `use the glob ${globs}`;
    const reason = `${TOO_WIDE} Search a folder that has none, or ${way}${warningOf(alsoOmits)}`;
    return call.canNarrow && !alsoOmits ? { kind: "narrow", call: narrowed, reason } : { kind: "block", reason };
  }
}

export function decide(call: Call, fence: Fence): Answer {
  try {
    if (call.kind === "shell") return decideScript(call, fence);
    if (call.kind === "search") return decideSearch(call, fence);
    if (call.kind === "remove") fence.check("write-under", call.path);
    fence.check(call.kind === "read" ? "read" : "write", call.path);
    return ALLOW;
  } catch (error) {
    if (error instanceof Blocked) return { kind: "block", reason: error.message };
    if (!(error instanceof ShellSyntaxError)) throw error;
    const reason = `the command cannot be parsed: ${error.message}. Fix it, or write it more simply.`;
    return fence.isUp() ? { kind: "block", reason } : ALLOW;
  }
}
