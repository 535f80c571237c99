import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import type { Dialect, Fields, Tool } from "./dialect.ts";
import { gemini } from "./gemini.ts";
import { otherTool } from "./other-tools.ts";

/** No flag can tell them apart, since Cursor and Copilot run the hooks in Claude Code's settings. */
export function dialectOf(input: Fields): Dialect {
  return [gemini, codex, cursor, copilot].find((dialect) => dialect.recognises(input)) ?? claude;
}

/** The agents borrow each other's names, so a name is known whoever gives it. */
export function toolNamed(name: string, own: Dialect): Tool {
  const dialect = [own, claude, gemini, codex, cursor, copilot].find(({ tools }) => Object.hasOwn(tools, name));
  return dialect?.tools[name] ?? otherTool;
}
