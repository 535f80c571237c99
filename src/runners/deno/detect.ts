import { readGlobs } from "../../collect/detect/workspace.ts";
import { firstExisting } from "../config-files.ts";
import type { Detection } from "../runner.ts";
import { denoConfigs } from "./config.ts";

const CONFIGS = ["deno.json", "deno.jsonc"];

function tasksIn(folder: string): ReturnType<NonNullable<Detection["tasksIn"]>> {
  const [config] = denoConfigs(undefined)(folder);
  const lines = Object.entries(config?.tasks ?? {}).map(([name, task]) => {
    const { command = "true", dependencies = [] } = typeof task === "string" ? { command: task } : task;
    const line = [...dependencies.map((each) => `deno task ${each}`), command].join(" && ");
    // Deno's own shell reads `**` as the runner does, and `sh` would not.
    return [name, /[*?]/.test(line) ? `set -f; ${line}` : line];
  });
  return config && { cwd: config.folder, lines: Object.fromEntries(lines) };
}

export const detection: Detection = {
  configIn: (folder) => firstExisting(folder, CONFIGS),
  manifests: CONFIGS,
  projectFiles: /^deno\.jsonc?$/,
  inTestFiles: /\bDeno\.test\b|["'](jsr:)?@std\/testing/,
  workspaceGlobs: (root) => CONFIGS.flatMap((name) => readGlobs(root, name, "workspace", "members")),
  isSetUpByScripts: true,
  tasksIn,
  runsFromRoot: () => true,
};
