import { sep } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { aroundDifference, type Compared } from "../model/compared.ts";
import type { TestError } from "../model/test-evidence.ts";
import { slashed } from "../system/paths.ts";
import { comparedIn } from "./compared.ts";
import { withTrueSource } from "./true-source.ts";

const MOST_CHARACTERS = 4000;
const MOST_FRAMES = 12;

function shortened(value: unknown): string {
  const text = stripVTControlCharacters(String(value));
  return text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;
}

/** Text with the root taken off its paths, so that it reads the same on every machine. */
export function relativeTo(root: string, text: string): string {
  const [first = "", ...rest] = text.split(`${pathToFileURL(root).href}/`);
  const plain = first + rest.map((each) => each.replace(/^[^\s:)'"]+/, (path) => unescapeUrl(path))).join("");
  return [root + sep, `${slashed(root)}/`].reduce((left, prefix) => left.replaceAll(prefix, ""), plain);
}

function sidesOf(root: string, compared: Compared | undefined): Compared | undefined {
  if (!compared || compared.expected === compared.actual) return undefined;
  const plain = (text: string): string => relativeTo(root, stripVTControlCharacters(text));
  return aroundDifference({ expected: plain(compared.expected), actual: plain(compared.actual) }, MOST_CHARACTERS);
}

/** What was thrown, with only the project's own frames in its stack. `compared` is for a runner that knows better. */
export function testErrorOf(root: string, thrown: unknown, compared = comparedIn(thrown)): TestError {
  const { name, message, stack } = Object(thrown) as Record<string, unknown>;
  const text = relativeTo(root, shortened(message ?? thrown));
  const frames = String(stack ?? "")
    .split("\n")
    .filter(
      (line) =>
        /^\s+at /.test(line) &&
        !/node_modules|dist[\\/](collect|runners)[\\/]/.test(line) &&
        relativeTo(root, line) !== line &&
        !/[ (]vendor\//.test(relativeTo(root, line)),
    )
    .map((line) => relativeTo(root, line))
    .slice(0, MOST_FRAMES);
  // Node puts the place of a syntax error above the message, as no frame is in that file.
  const place = name === "SyntaxError" ? /^(.+):(\d+)\r?\n/.exec(String(stack))?.[0].trim() : undefined;
  if (place && relativeTo(root, place) !== place) frames.unshift(`    at ${relativeTo(root, place)}:1`);
  const [, inParentheses, bare, line] =
    /^\s+at (?:.*? \((.+)|(?:async )?(.+)):(\d+):\d+\)?$/.exec(frames[0] ?? "") ?? [];
  const at = line ? { file: slashed(inParentheses ?? bare ?? ""), line: Math.max(1, Number(line)) } : undefined;
  const told = withTrueSource(root, text, thrown, at);
  return {
    message: typeof name === "string" && name !== "Error" && !told.startsWith(name) ? `${name}: ${told}` : told,
    ...(frames.length > 0 && { stack: frames.join("\n") }),
    ...(at && { at }),
    ...sidesOf(root, compared),
  };
}
