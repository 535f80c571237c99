// Node and V8 quote code in their messages. Under our probes they quote the wrong code, or ours.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { TestError } from "../model/test-evidence.ts";
import { HIT, TELL, TRACE } from "./probe/protocol.ts";

const MOST_QUOTED = 200;
const LONGEST_SEARCHED = 1000;
/** V8's own words for a value that it cannot name. */
const UNNAMED = "(intermediate value)";
const OUR_CALL = new RegExp(`(?:${TELL}|${TRACE})\\(\\.\\.\\.\\)((?:\\.[\\w$]+)*)`, "g");
const OUR_RESULT = new RegExp(`\\b(?:${TELL}|${TRACE})(?: is not a function or its return value)?(?= is not )`);

function readLine(root: string, at: TestError["at"]): string {
  try {
    return at ? (readFileSync(join(root, at.file), "utf8").split("\n")[at.line - 1] ?? "").trim() : "";
  } catch {
    return "";
  }
}

/** A failed `assert.ok` quotes the file at its column, which the probes have moved. A package has no probes. */
function isFailedOk(message: string, thrown: unknown): boolean {
  const { generatedMessage, operator, expected, actual, stack } = Object(thrown) as Record<string, unknown>;
  const caller = /^\s+at .*/m.exec(String(stack))?.[0] ?? "";
  if (caller.includes("node_modules") && !/dist[\\/](collect|runners)[\\/]/.test(caller)) return false;
  // Only the words are sure: Mocha's reporters turn `expected` into text, and other runners pass on a copy.
  if (message.startsWith("The expression evaluated to a falsy value:")) return true;
  return generatedMessage === true && operator === "==" && expected === true && !actual;
}

/** What stands before `members` in the line, if that is one plain name throughout. */
function ownerIn(line: string, members: string): string | undefined {
  if (members === "" || line.length > LONGEST_SEARCHED) return undefined;
  const before = line.split(members).slice(0, -1);
  const names = new Set(before.map((text) => /(?<![\w$.#])[A-Za-z_$][\w$.]*$/.exec(text)?.[0]));
  return names.size === 1 ? [...names][0] : undefined;
}

export function withTrueSource(root: string, message: string, thrown: unknown, at: TestError["at"]): string {
  if (isFailedOk(message, thrown)) {
    const line = readLine(root, at);
    const quoted = line.length > MOST_QUOTED ? `${line.slice(0, MOST_QUOTED)}…` : line;
    return quoted ? `A value was falsy in: ${quoted}` : "A value was falsy.";
  }
  return message
    .replaceAll(`${HIT}(...) , `, "")
    .replace(OUR_RESULT, UNNAMED)
    .replace(OUR_CALL, (_, members: string) => (ownerIn(readLine(root, at), members) ?? UNNAMED) + members);
}
