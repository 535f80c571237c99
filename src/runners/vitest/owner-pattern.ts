import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readText } from "../../system/text.ts";
import { firstExisting, withExtensions } from "../config-files.ts";
import type { Addition, OwnerFiles } from "../runner.ts";
import type { Options } from "../setup/config-options.ts";
import { additionsFrom, optionsLacking, ownerGlob, stringsIn, takesOwners } from "../setup/owner-pattern.ts";
import { type ConfigStyle, editConfigs } from "../setup/runner-configs.ts";
import { narrowingOf } from "../setup/test-script.ts";
import { WORKSPACES } from "./detect.ts";

/** Setting `include` replaces it. */
const DEFAULT_INCLUDE = "**/*.{test,spec}.?(c|m)[jt]s?(x)";

/** Its patterns start from here. Undefined where that is computed. */
function rootOf(options: Options): string | undefined {
  const value = options.get("dir") ?? options.get("root") ?? options.beside("root");
  if (!value || value.type === "Literal") return String(value?.value ?? ".");
  // The ways to write "this folder".
  const isHere = stringsIn(value).every((each) => /^\.\/?$/.test(each));
  return isHere && (value.type !== "Identifier" || value.name === "__dirname") ? "." : undefined;
}

/** Whether the patterns that hold without an `include` of its own may be others than Vitest's. */
function mayInheritInclude(options: Options, all: readonly Options[], folder: string): boolean {
  const parent = options.beside("extends");
  const isOwnFile = parent?.type === "Literal" && parent.value === true;
  if (parent && (!isOwnFile || all.some((each) => each.hasProjects && (each.mayInherit || each.get("include")))))
    return true;
  if (options.mayInherit || options.mergedOver === undefined) return options.mayInherit;
  const base = firstExisting(folder, withExtensions(options.mergedOver.replace(/\.[cm]?[jt]s$/, ""), "ts mts js mjs"));
  if (!base) return true;
  const text = readText(join(folder, base));
  return /\btest\s*[:,]/.test(text) && /\binclude\b/.test(text);
}

export function addOwnerPattern(owners: OwnerFiles, style: ConfigStyle): Addition[] {
  const { cwd } = owners;
  const hasWorkspace = firstExisting(cwd, WORKSPACES) !== undefined;
  const globFor = (path: string): string =>
    JSON.stringify(ownerGlob({ ...owners, hasPackages: owners.hasPackages && dirname(path) === "." }));

  function include(options: Options, all: readonly Options[], path: string): boolean {
    const folder = join(cwd, dirname(path));
    const root = rootOf(options);
    if (root === undefined || (resolve(folder, root) !== folder && !existsSync(join(folder, root, "package.json"))))
      return false;
    if (options.get("include")) return options.append("include", globFor(path));
    if (mayInheritInclude(options, all, folder)) return false;
    options.set("include", `[${JSON.stringify(DEFAULT_INCLUDE)}, ${globFor(path)}]`);
    return true;
  }

  const { config, additions } = narrowingOf(owners, "vitest");
  const has = (options: Options): boolean => takesOwners(stringsIn(options.get("include")), owners);
  const edits = editConfigs(
    cwd,
    style,
    (all, path) => {
      // Beside a list of projects, the root's own config runs no test.
      if (hasWorkspace && path === (style.find(cwd) ?? style.first.name)) return true;
      const lacking = optionsLacking(all, (options) => rootOf(options) ?? "", has);
      return lacking.map((options) => include(options, all, path)).every(Boolean);
    },
    config,
  );
  return [...additionsFrom(edits, (path) => `${globFor(path)} to the patterns of test.include`, owners), ...additions];
}
