// The globs by which a project declares the packages of its workspace.

import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { globSync } from "glob";
import { parse as parseJsonc } from "jsonc-parser";
import { foldersUpFrom, isInside } from "../../system/paths.ts";
import { readText } from "../../system/text.ts";

/** Few projects have such a file, and the library takes long to load. */
function parseYaml(text: string): unknown {
  const yaml = createRequire(import.meta.url)("yaml") as typeof import("yaml");
  return yaml.parseDocument(text.replace(/\r\n?/g, "\n")).toJS();
}

/** The list under `key` of a YAML or JSONC file, or under `key.inner`. None where the file is absent or broken. */
export function readGlobs(root: string, name: string, key: string, inner = key): string[] {
  try {
    const text = readText(join(root, name));
    const value = (name.endsWith(".yaml") ? parseYaml(text) : parseJsonc(text))[key];
    return (Array.isArray(value) ? value : value[inner]).map(String);
  } catch {
    return [];
  }
}

/** Those that package managers read. */
export function readWorkspaceGlobs(root: string): string[] {
  return [
    ...readGlobs(root, "package.json", "workspaces", "packages"),
    ...readGlobs(root, "pnpm-workspace.yaml", "packages"),
    ...readGlobs(root, "lerna.json", "packages"),
  ];
}

/** The packages of the nearest workspace at or above a folder, up to the root, in full. */
export function membersAround(root: string, folder: string): string[] {
  const top = foldersUpFrom(folder).find((each) => isInside(root, each) && readWorkspaceGlobs(each).length > 0);
  if (top === undefined) return [];
  const manifests = readWorkspaceGlobs(top).map((glob) => `${glob.replace(/\/$/, "")}/package.json`);
  const ignore = ["**/node_modules/**", ...manifests.flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : []))];
  const wanted = manifests.filter((glob) => !glob.startsWith("!"));
  const found = globSync(wanted, { cwd: top, ignore, absolute: true }).map(dirname);
  return found.filter((each) => each !== top).sort();
}
