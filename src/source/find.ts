import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { globSync, type Path } from "glob";
import ignore, { type Ignore } from "ignore";
import { relativePath } from "../system/paths.ts";

export { isJavaScript, isSourcePath, isTestPath } from "./kinds.ts";

const NEVER_ENTERED = new Set(["node_modules", ".git", ".hg", ".svn"]);

function readIfThere(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}

interface Rule {
  folder: string;
  patterns: Ignore;
}

function ruleIn(folder: string): Rule[] {
  const text = readIfThere(join(folder, ".gitignore"));
  return text === undefined ? [] : [{ folder, patterns: ignore({ ignorecase: false }).add(text) }];
}

/** The deepest .gitignore that speaks of a path decides, as in git. */
function isIgnored(rules: Rule[], path: string, isFolder: boolean): boolean {
  for (const { folder, patterns } of rules.toReversed()) {
    const { ignored, unignored } = patterns.test(relativePath(folder, path) + (isFolder ? "/" : ""));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** A package inherits its repository's rules, unless they hide the package itself: then it was asked for by name. */
function rulesAbove(root: string): Rule[] {
  const rules: Rule[] = [];
  for (let folder = root; !existsSync(join(folder, ".git")); folder = dirname(folder)) {
    if (dirname(folder) === folder) return [];
    rules.unshift(...ruleIn(dirname(folder)));
  }
  return isIgnored(rules, root, true) ? [] : rules;
}

/** Every file under the root that git would not ignore, sorted, as paths relative to it. Links are not followed. */
export function listFiles(folder: string): string[] {
  const root = resolve(folder);
  const known = new Map([[root, [...rulesAbove(root), ...ruleIn(root)]]]);
  function rulesFor(folder: string): Rule[] {
    const rules = known.get(folder) ?? [...rulesFor(dirname(folder)), ...ruleIn(folder)];
    known.set(folder, rules);
    return rules;
  }
  const hidden = (entry: Path, isFolder: boolean): boolean =>
    entry.fullpath() !== root &&
    (NEVER_ENTERED.has(entry.name) || isIgnored(rulesFor(dirname(entry.fullpath())), entry.fullpath(), isFolder));
  const skip = {
    ignored: (entry: Path) => !entry.isFile() || hidden(entry, false),
    childrenIgnored: (entry: Path) => entry.isSymbolicLink() || hidden(entry, true),
  };
  return globSync("**", { cwd: root, dot: true, posix: true, ignore: skip }).sort();
}
