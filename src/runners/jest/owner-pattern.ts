import { existsSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import { manifestIn } from "../../collect/detect/manifest.ts";
import { relativePath } from "../../system/paths.ts";
import { findInstalled } from "../installed.ts";
import type { Addition, OwnerFiles } from "../runner.ts";
import type { Options } from "../setup/config-options.ts";
import {
  additionsFrom,
  optionsLacking,
  ownerGlob,
  samplePaths,
  stringsIn,
  takesOwners,
} from "../setup/owner-pattern.ts";
import { type ConfigStyle, editConfigs } from "../setup/runner-configs.ts";
import { narrowingOf } from "../setup/test-script.ts";

/** Presets that are known to set no test patterns. */
const PLAIN_PRESET = /^(ts-jest|react-native$|jest-preset-angular|@shelf\/)/;

function readMajor(cwd: string): number {
  try {
    return Number.parseInt(findInstalled(cwd, "jest", "Jest", 0).version, 10);
  } catch {
    const { dependencies, devDependencies } = manifestIn(cwd);
    return Number(/\d+/.exec(Reflect.get({ ...dependencies, ...devDependencies }, "jest"))?.[0] ?? 30);
  }
}

/** Setting `testMatch` replaces them. */
function defaultPatterns(major: number): string[] {
  const extension = major < 30 ? "[jt]s?(x)" : "?([mc])[jt]s?(x)";
  return [`**/__tests__/**/*.${extension}`, `**/?(*.)+(spec|test).${extension}`];
}

function ownerRegex({ conventions: { folder, suffix } }: OwnerFiles): string {
  const literally = (text: string): string => text.replace(/[^\w/-]/g, "\\$&");
  return `/${literally(folder)}/.*${literally(suffix)}\\.[cm]?[jt]sx?$`;
}

function matchesOwners(options: Options, owners: OwnerFiles): boolean {
  const fits = (regex: string): boolean => samplePaths(owners).some((path) => new RegExp(regex).test(`/${path}`));
  const regex = options.get("testRegex");
  // A part of a computed one need not be an expression by itself.
  const whole = (regex?.type === "ArrayExpression" ? regex.elements : [regex]).flatMap((each) =>
    each?.type === "Literal" ? stringsIn(each) : [],
  );
  return takesOwners(stringsIn(options.get("testMatch")), owners) || whole.some(fits);
}

/** Undefined where it is computed. */
function rootDirOf(options: Options): string | undefined {
  const value = options.get("rootDir");
  if (value?.type === "Identifier" && value.name === "__dirname") return ".";
  return !value || value.type === "Literal" ? String(value?.value ?? ".") : undefined;
}

/** Jest takes `testMatch` or `testRegex`, never both. */
function addPattern(options: Options, glob: string, owners: OwnerFiles): boolean {
  const regex = options.get("testRegex");
  if (regex?.type === "Literal") {
    options.set("testRegex", `[${regex.raw}, ${JSON.stringify(ownerRegex(owners))}]`);
    return true;
  }
  if (regex) return regex.type === "ArrayExpression" && options.append("testRegex", JSON.stringify(ownerRegex(owners)));
  if (options.get("testMatch")) return options.append("testMatch", JSON.stringify(glob));
  const preset = options.get("preset");
  if (options.mayInherit || (preset && !PLAIN_PRESET.test(stringsIn(preset)[0] ?? ""))) return false;
  const patterns = [...defaultPatterns(readMajor(owners.cwd)), glob];
  options.set("testMatch", `[${patterns.map((each) => JSON.stringify(each)).join(", ")}]`);
  return true;
}

export function addOwnerPattern(owners: OwnerFiles, style: ConfigStyle): Addition[] {
  const { cwd, conventions } = owners;
  const folders: Addition[] = [];
  const done = new Map<string, string>();

  function include(options: Options, path: string): boolean {
    const written = rootDirOf(options);
    if (written === undefined) return false;
    const rootDir = resolve(cwd, dirname(path), written.replace(/^<rootDir>\/?/, ""));
    const home = [rootDir, join(cwd, dirname(path))].find((each) => existsSync(join(each, "package.json"))) ?? cwd;
    const ucases = join(home, conventions.folder);
    const hasPackages = home !== rootDir || (owners.hasPackages && home === cwd);
    const glob = `${hasPackages ? "" : "<rootDir>/"}${ownerGlob({ ...owners, hasPackages })}`;
    const added: string[] = [];
    if (!matchesOwners(options, owners)) {
      if (!addPattern(options, glob, owners)) return false;
      added.push(
        options.get("testRegex") ? `${JSON.stringify(ownerRegex(owners))} to testRegex` : `"${glob}" to testMatch`,
      );
    }

    // Jest looks only under `roots`, and refuses one that does not exist.
    const roots = options.get("roots") ? stringsIn(options.get("roots")) : ["."];
    const isUnder = (root: string): boolean =>
      !relativePath(resolve(rootDir, root.replace(/^<rootDir>\/?/, "")), ucases).startsWith("..");
    if (!roots.some(isUnder)) {
      const root = `"<rootDir>/${relativePath(rootDir, ucases)}"`;
      if (!options.get("roots")) options.set("roots", `["<rootDir>", ${root}]`);
      else if (!options.append("roots", root)) return false;
      added.push(`${root} to roots`);
      const keep = posix.join(relativePath(cwd, ucases), ".gitkeep");
      if (!existsSync(ucases))
        folders.push({ path: keep, text: "", what: "the folder, as Jest refuses a root that does not exist" });
    }
    done.set(path, added.join(", and "));
    return true;
  }

  const { config, additions } = narrowingOf(owners, "jest");
  const edits = editConfigs(
    cwd,
    style,
    (all, path) => {
      const has = (options: Options): boolean => options.isProject && matchesOwners(options, owners);
      const lacking = optionsLacking(all, (options) => rootDirOf(options) ?? "", has);
      return lacking.map((options) => include(options, path)).every(Boolean);
    },
    config,
  );
  const byHand = `"${ownerGlob({ ...owners, hasPackages: true })}" to the patterns of testMatch, and ${conventions.folder} to roots if that is set`;
  return [
    ...additionsFrom(edits, (path, isEdited) => (isEdited && done.get(path)) || byHand, owners),
    ...folders,
    ...additions,
  ];
}
