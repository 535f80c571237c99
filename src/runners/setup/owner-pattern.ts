// What every runner needs to take owner files into its own patterns.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Node } from "oxc-parser";
import picomatch from "picomatch";
import { walk } from "../../source/javascript/walk.ts";
import type { Addition, OwnerFiles } from "../runner.ts";
import { type Change, editOptions, type Options } from "./config-options.ts";
import type { ConfigEdit } from "./runner-configs.ts";

/** Not `**` at its start unless it must be, or the copies in a build's output would run too. */
export function ownerGlob(
  { conventions: { folder, suffix }, hasPackages }: OwnerFiles,
  extension = "?(c|m)[jt]s?(x)",
): string {
  return `${hasPackages ? "**/" : ""}${folder}/**/*${suffix}.${extension}`;
}

/** The strings and regular expressions that are written in a value. */
export function stringsIn(value: Node | undefined): string[] {
  const found: string[] = [];
  if (!value) return found;
  walk(value, (node) => {
    if (node.type === "Literal") found.push("regex" in node ? node.regex.pattern : String(node.value));
  });
  return found;
}

/** An owner file's path, in each of the usual languages. */
export function samplePaths({ conventions: { folder, suffix } }: OwnerFiles): string[] {
  return ["ts", "js"].map((extension) => `${folder}/src/cart/total${suffix}.${extension}`);
}

/** Whether one of the globs takes in owner files, or was at least written for them. */
export function takesOwners(globs: readonly string[], owners: OwnerFiles): boolean {
  const plain = globs
    .filter((glob) => glob !== "" && !glob.startsWith("!"))
    .map((glob) => glob.replace(/^(<rootDir>|\.)\//, ""));
  const isForOwners = (glob: string): boolean => glob.includes(`${owners.conventions.suffix}.`);
  return plain.some(isForOwners) || samplePaths(owners).some((path) => picomatch.isMatch(path, plain));
}

/**
 * The settings that are to take the pattern. Projects with one root get it once, and none does if one has it: an owner
 * file must not run in each of them.
 */
export function optionsLacking(
  all: readonly Options[],
  rootOf: (options: Options) => string,
  has: (options: Options) => boolean,
): Options[] {
  const running = all.filter(({ hasProjects }) => !hasProjects);
  return running.filter((options) => {
    const peers = running.filter(
      (each) => each === options || (each.isProject && options.isProject && rootOf(each) === rootOf(options)),
    );
    return peers[0] === options && !peers.some(has);
  });
}

/** A file that we cannot follow, and that speaks of owner files, is believed. `run` tells where that is wrong. */
export function additionsFrom(
  edits: readonly ConfigEdit[],
  what: (path: string, isEdited: boolean) => string,
  { cwd, conventions }: OwnerFiles,
): Addition[] {
  const mentionsOwners = (path: string): boolean =>
    existsSync(join(cwd, path)) && readFileSync(join(cwd, path), "utf8").includes(conventions.suffix);
  return edits.flatMap(({ path, text, complete }) => [
    ...(text === undefined ? [] : [{ path, text, what: what(path, true) }]),
    ...(complete || mentionsOwners(path) ? [] : [{ path, what: what(path, false) }]),
  ]);
}

/** Edits what stands under one key of a JSON file. Without a change to make, the addition is left to the user. */
export function addToJson(cwd: string, path: string, optionsKey: string, what: string, change: Change): Addition {
  const before = existsSync(join(cwd, path)) ? readFileSync(join(cwd, path), "utf8") : "{}\n";
  const { text, complete } = editOptions({ optionsKey }, path, before, change);
  return { path, what, ...(complete && text !== before && { text }) };
}
