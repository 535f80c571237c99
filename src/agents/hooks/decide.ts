import { resolve, win32 } from "node:path";
import { slashed } from "../../system/paths.ts";
import { ShellSyntaxError } from "../../system/shell/parse.ts";
import type { Answer, Call, SearchCall, ShellCall } from "./events.ts";
import { Blocked, type Fence } from "./fence.ts";
import { followScript } from "./shell/follow.ts";
import { searchFilter } from "./shell/search-commands.ts";

function checkScript({ script, cwd, powershell }: ShellCall, fence: Fence): void {
  try {
    // PowerShell is close enough to sh for naming files, once its slashes and its escape are out of the way.
    followScript(powershell ? slashed(script, win32).replaceAll("`", "\\") : script, cwd, fence);
  } catch (error) {
    if (!(error instanceof ShellSyntaxError)) throw error;
    if (fence.isUp())
      throw new Blocked(`the command cannot be parsed: ${error.message}. Fix it, or write it more simply.`);
  }
}

function checkSearch({ path: folder, cwd, globs, types }: SearchCall, fence: Fence): void {
  const wanted = searchFilter(globs, types);
  // A glob with a slash may be written from the searched folder or from the current one.
  const from = resolve(folder).slice(cwd.length + 1);
  const alsoFromHere = from !== "" && globs.some((glob) => !glob.startsWith("!"));
  fence.check("read-under", folder, (path) => wanted(path) || (alsoFromHere && wanted(`${from}/${path}`)));
}

export function decide(call: Call, fence: Fence): Answer {
  try {
    if (call.kind === "shell") checkScript(call, fence);
    else if (call.kind === "search") checkSearch(call, fence);
    else {
      if (call.kind === "remove") fence.check("write-under", call.path);
      fence.check(call.kind === "read" ? "read" : "write", call.path);
    }
    return { kind: "allow" };
  } catch (error) {
    if (error instanceof Blocked) return { kind: "block", reason: error.message };
    throw error;
  }
}
