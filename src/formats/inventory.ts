// What the checkout adds to coverage files: source text, hashes, parsed functions, and the files that no input mentions.
import { posix } from "node:path";
import type { Config } from "../model/config.ts";
import type { Evidence, Facts } from "../model/evidence.ts";
import type { FileEvidence } from "../model/file-evidence.ts";
import { hashText } from "../model/hash.ts";
import { unpack } from "../model/int-set.ts";
import { groupBy } from "../model/lists.ts";
import { listSome } from "../model/phrases.ts";
import { isJavaScript, isSourcePath, isTestFile } from "../source/kinds.ts";
import { emptyEntry, unreadTestFile } from "./part.ts";
import type { Checkout } from "./paths/checkout.ts";

const FAMILIES = [
  [".c", ".cc", ".cpp", ".cxx", ".m", ".mm"],
  [".java", ".kt", ".scala", ".groovy"],
];

/** One tool measures a family of languages alike. */
function languageOf(path: string): string {
  const extension = posix.extname(path);
  return isJavaScript(path) ? ".js" : (FAMILIES.find((family) => family.includes(extension))?.[0] ?? extension);
}

function isLongerThan(entries: FileEvidence[], text: string): boolean {
  let lines = 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return entries.some((entry) => (unpack(entry.lines).at(-1) ?? 0) > lines);
}

/** Adds to `facts`, and gives the source text. `whole` also lists what no input mentions. */
export async function addSource(facts: Facts, checkout: Checkout, config: Config, whole: boolean) {
  const sources: Evidence["sources"] = {};
  const carry = (text: string): string => {
    const hash = hashText(text);
    sources[hash] = text;
    return hash;
  };
  const mentioned = groupBy(facts.files, ({ path }) => path);
  const named = new Set(facts.testFiles.map(({ path }) => path));
  const languages = new Set([...mentioned.keys(), ...named].map(languageOf));
  const others = whole ? (await checkout.files()).filter((path) => languages.has(languageOf(path))) : [];
  const unmentioned = others.filter((path) => !mentioned.has(path) && !named.has(path));
  const absent = [];
  const stale = [];
  const unparsed = [];

  for (const [path, entries] of mentioned) {
    const text = checkout.text(path);
    if (text === undefined && !checkout.has(path)) absent.push(path);
    else if (text !== undefined && isLongerThan(entries, text)) stale.push(path);
    else if (text !== undefined) {
      const hash = carry(text);
      for (const entry of entries) entry.hash = hash;
      const outline = await checkout.outline(path);
      // A parser that finds nothing to run in a file with coverable lines has not understood it.
      if (outline && (outline.lines !== "" || outline.functions.length > 0)) facts.files.push(outline);
    }
  }
  for (const path of unmentioned.filter((each) => isSourcePath(each, config))) {
    const text = checkout.text(path);
    const outline = await checkout.outline(path);
    if (!outline) unparsed.push(path);
    facts.files.push({ ...(outline ?? emptyEntry(path, false)), hash: text === undefined ? null : carry(text) });
  }
  for (const path of unmentioned.filter((each) => isTestFile(each, config.conventions))) {
    if (named.size > 0) facts.testFiles.push(unreadTestFile(path, false));
  }
  for (const file of facts.testFiles) {
    const text = checkout.text(file.path);
    if (text === undefined) continue;
    file.hash = carry(text);
    file.replacementChars = text.split("\n").flatMap((line, at) => (line.includes("\uFFFD") ? at + 1 : []));
  }

  const note = (paths: string[], before: string, after: string): unknown =>
    paths.length > 0 && facts.notes.push(`${before} ${listSome(paths)}${after}`);
  note(absent, "No source under the root for", ". If it is there under another path, give --root or --map.");
  note(stale, "The coverage has lines past the end of", ". It may be of another version, so the source is not shown.");
  note(unparsed, "No input mentions", ", and no parser here can count the lines, so the project total lacks them.");
  return sources;
}
