// The ways to say what is mutated.

import { existsSync, readFileSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import picomatch from "picomatch";
import { answersTo } from "../../model/anonymous.ts";
import { messageOf, UsageError } from "../../model/errors.ts";
import { countWithin } from "../../model/lists.ts";
import { nearest } from "../../model/nearest.ts";
import { listSome } from "../../model/phrases.ts";
import { changedFiles, changedLines, fileAt, mergeBase } from "../../system/git.ts";
import { relativePath } from "../../system/paths.ts";
import { parseMutable } from "./mutable-file.ts";
import type { Span } from "./mutant.ts";
import type { Scope } from "./plan.ts";
import { functionKey } from "./test-files.ts";

/** What all of them allow. */
export function allOf(scopes: Scope[]): Scope {
  return {
    hasFile: (path) => scopes.every((scope) => scope.hasFile(path)),
    hasCode: (...code) => scopes.every((scope) => scope.hasCode(...code)),
    hasLine: (path, line) => scopes.every((scope) => scope.hasLine?.(path, line) ?? true),
  };
}

/** What any of them allows. */
function anyOf(scopes: Scope[]): Scope {
  return {
    hasFile: (path) => scopes.some((scope) => scope.hasFile(path)),
    hasCode: (path, ...code) => scopes.some((scope) => scope.hasFile(path) && scope.hasCode(path, ...code)),
  };
}

/** Files, folders or globs, relative to the root or else to the current folder. `sources` are the paths that can be mutated. */
export function resolveScopeOfPaths(root: string, given: string[], sources: string[]): Scope {
  const wanted = new Set<string>();
  for (const each of given) {
    const base = isAbsolute(each) || existsSync(resolve(root, each)) || !existsSync(each) ? root : ".";
    const path = relativePath(root, resolve(base, each));
    const exists = existsSync(resolve(root, path));
    const isUnder = (source: string): boolean => path === "" || `${source}/`.startsWith(`${path}/`);
    const matches = exists ? isUnder : picomatch(path || "**", { dot: true });
    const found = sources.filter((source) => matches(source));
    if (found.length === 0) {
      const cause = exists
        ? "holds no JavaScript, TypeScript, Vue, Svelte or Lua that counts as source"
        : "matches no source file";
      throw new UsageError(`${each} ${cause}. Name product code, or add it to sources.include in the config.`);
    }
    for (const source of found) wanted.add(source);
  }
  return { hasFile: (path) => wanted.has(path), hasCode: () => true };
}

async function resolveFunction(root: string, given: string, name: string, sources: string[]): Promise<Scope> {
  const files = sources.filter(resolveScopeOfPaths(root, [given], sources).hasFile);
  const functions: { file: string; name: string }[] = [];
  for (const file of files) {
    const parsed = await parseMutable(file, readFileSync(join(root, file), "utf8")).catch((error: unknown) => {
      throw new UsageError(`${file} cannot be mutated: ${messageOf(error)}`);
    });
    functions.push(...parsed.functions.map((each) => ({ file, name: each.name })));
  }
  const named = functions.filter((each) => answersTo(each.name, name));
  if (named.length > 0) return scopeOfFunctions(named);
  const names = functions.map((each) => each.name);
  const meant = names.find((each) => each.endsWith(`.${name}`)) ?? nearest(name, names);
  const hint = meant ? `Did you mean ${meant}?` : `It has ${listSome(names, 10) || "none"}.`;
  throw new UsageError(`${given} has no function ${name}. ${hint}`);
}

/** Each is a path, as for `resolveScopeOfPaths`, or FILE:FUNCTION. */
export async function resolveScopeOfTargets(root: string, targets: string[], sources: string[]): Promise<Scope> {
  const scopes: Scope[] = [];
  for (const target of targets) {
    const [, file, name] = (!existsSync(resolve(root, target)) && /^(.+?\.\w+)[:#]([^/\\]+)$/.exec(target)) || [];
    scopes.push(
      file && name ? await resolveFunction(root, file, name, sources) : resolveScopeOfPaths(root, [target], sources),
    );
  }
  return anyOf(scopes);
}

export function scopeOfFunctions(functions: { file: string; name: string }[]): Scope {
  const files = new Set(functions.map(({ file }) => file));
  const keys = new Set(functions.map(({ file, name }) => functionKey(file, name)));
  return {
    hasFile: (path) => files.has(path),
    hasCode: (path, holder) => holder !== undefined && keys.has(functionKey(path, holder.name)),
  };
}

/** The mutants that start on these lines, which are sorted and given by path. */
export function scopeOfLines(lines: ReadonlyMap<string, readonly number[]>): Scope {
  const touches = (path: string, from: number, to: number): boolean => countWithin(lines.get(path) ?? [], from, to) > 0;
  return {
    hasFile: (path) => lines.has(path),
    hasCode: (path, holder, line) => touches(path, holder?.line ?? line, holder?.endLine ?? line),
    hasLine: (path, line) => touches(path, line, line),
  };
}

/** The functions that changed since the merge base with `ref`, and top-level code on a changed line. */
export function readScopeOfChanges(root: string, ref: string): Scope {
  const base = mergeBase(root, ref);
  const lines = changedLines(root, ref);
  const changed = new Set(changedFiles(root, ref));
  const versions = new Map<string, { before: string | undefined; now: string }>();
  const plain = (text: string): string => text.replaceAll("\r\n", "\n");

  /** A function that only lost lines has no changed line. */
  function lostLines(path: string, { start, end }: Span): boolean {
    const texts = versions.get(path) ?? {
      before: fileAt(root, base, path),
      now: readFileSync(join(root, path), "utf8"),
    };
    versions.set(path, texts);
    return texts.before !== undefined && !plain(texts.before).includes(plain(texts.now.slice(start, end)));
  }

  return {
    hasFile: (path) => changed.has(path),
    hasCode(path, holder, line, endLine) {
      const isTouched = countWithin(lines.get(path) ?? [], holder?.line ?? line, holder?.endLine ?? endLine) > 0;
      return isTouched || (holder !== undefined && lostLines(path, holder));
    },
  };
}
