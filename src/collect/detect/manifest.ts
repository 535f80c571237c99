import { join } from "node:path";
import { parseJson } from "../../model/json.ts";
import { readText } from "../../system/text.ts";

export interface Manifest {
  type?: unknown;
  jest?: unknown;
  workspaces?: unknown;
  scripts?: Record<string, unknown>;
  dependencies?: object;
  devDependencies?: object;
}

/** A folder's package.json. One that is absent or broken says nothing. */
export function manifestIn(folder: string): Manifest {
  try {
    return JSON.parse(readText(join(folder, "package.json"))) ?? {};
  } catch {
    return {};
  }
}

/** The root's package.json names the runner and the packages, so a run must not go on without it. */
export function refuseBrokenManifest(root: string): void {
  const text = readText(join(root, "package.json"));
  parseJson(text, "package.json", "Fix it: it says which runner to start.");
}

function textOf(root: string, name: string): string {
  try {
    return decodeText(readFileSync(join(root, name))).replace(/\r\n?/g, "\n");
  } catch {
    return "";
  }
}

/** These files are YAML or JSON with comments, and one list of strings is all that is wanted from each. */
export function listInFile(root: string, name: string, key: string): string[] {
  const text = textOf(root, name);
  const [, inline, block] =
    new RegExp(`(?:^|")${key}"?\\s*:[ \\t]*(?:[^[\\n]*\\[([^\\]]*)\\]|.*((?:\\n(?:[ \\t#-].*)?)*))`, "m").exec(text) ??
    [];
  const items = inline?.replace(/\/\/.*/g, "").split(",") ?? block?.match(/(?<=^\s*- ).*/gm) ?? [];
  return items
    .map((item) =>
      item
        .replace(/\s#.*/, "")
        .trim()
        .replace(/^["']|["']$/g, ""),
    )
    .filter(Boolean);
}
