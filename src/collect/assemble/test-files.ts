// What can be known of a test file by reading it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { answersTo } from "../../model/anonymous.ts";
import type { FileEvidence } from "../../model/file-evidence.ts";
import { hashText } from "../../model/hash.ts";
import type { TestFileEvidence } from "../../model/test-evidence.ts";
import { ownerOf, withoutExtension } from "../../ownership/owner-path.ts";
import { functionsOf } from "../../source/javascript/functions.ts";
import { ParseError, parseJavaScript } from "../../source/javascript/parse.ts";
import { hasScript, isJavaScript } from "../../source/kinds.ts";
import { declarationsOf } from "../../test-syntax/declarations.ts";
import { type Notes, notesIn, notesOf } from "../../test-syntax/notes.ts";
import { Origins } from "../../test-syntax/origins.ts";
import { treeOf } from "../../test-syntax/tree.ts";
import type { Inventory } from "../inventory.ts";

const REPLACEMENT = "\xEF\xBF\xBD";

function orOnSyntaxError<T>(read: () => T, otherwise: T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof ParseError || error instanceof RangeError) return otherwise;
    throw error;
  }
}

function fileNotes(path: string, text: string): Notes {
  const none = { waivers: [], claims: [] };
  if (!/proofline-waive|@owner/.test(text)) return none;
  if (!isJavaScript(path)) return notesIn(text, 1);
  return orOnSyntaxError(() => {
    const tree = treeOf(parseJavaScript(path, text));
    return notesOf(tree, declarationsOf(tree, new Origins(tree))).get(undefined) ?? none;
  }, none);
}

/** For a test file that ran with no marks: a note, where that is because we cannot parse it. */
export function whyUnmarked(path: string, text: string): string[] {
  try {
    if (isJavaScript(path)) parseJavaScript(path, text);
    return [];
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    return [
      `${path}:${error.line} cannot be parsed: ${error.message}. Its tests ran, and their assertions are not known.`,
    ];
  }
}

export interface TestFile {
  text: string | undefined;
  facts: Omit<TestFileEvidence, "selected" | "loaded">;
}

export function readTestFile(root: string, path: string): TestFile {
  let bytes: Buffer;
  try {
    bytes = readFileSync(join(root, path));
  } catch {
    return { text: undefined, facts: { path, hash: null, replacementChars: [], waivers: [], claims: [] } };
  }
  const text = bytes.toString("utf8");
  // By its bytes: decoding turns any invalid byte into U+FFFD, and that one is not in the file.
  const lines = text.includes("\uFFFD") ? bytes.toString("latin1").split("\n") : [];
  const replacementChars = lines.flatMap((line, index) => (line.includes(REPLACEMENT) ? index + 1 : []));
  return { text, facts: { path, hash: hashText(text), replacementChars, ...fileNotes(path, text) } };
}

/** Tells whether an owner file's function exists, though an ignore comment or the config keeps it out of `files`. */
export function ignoredTargets({ root, all, config }: Inventory, files: FileEvidence[]): (testPath: string) => boolean {
  const known = new Set(
    files.flatMap(({ path, functions }) => functions.map(({ name }) => `${withoutExtension(path)}#${name}`)),
  );
  const byTarget = new Map(all.filter(hasScript).map((path) => [withoutExtension(path), path]));
  return (testPath) => {
    const owner = ownerOf(testPath, config.conventions);
    const path = owner && !known.has(`${owner.target}#${owner.name}`) && byTarget.get(owner.target);
    if (!path) return false;
    const parse = (): boolean =>
      functionsOf(parseJavaScript(path, readFileSync(join(root, path), "utf8"))).some(({ name }) =>
        answersTo(name, owner.name),
      );
    return orOnSyntaxError(parse, false);
  };
}
