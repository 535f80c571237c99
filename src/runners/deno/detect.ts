import { readGlobs } from "../../collect/detect/workspace.ts";
import { firstExisting } from "../config-files.ts";
import type { Detection } from "../runner.ts";

const CONFIGS = ["deno.json", "deno.jsonc"];

export const detection: Detection = {
  configIn: (folder) => firstExisting(folder, CONFIGS),
  manifests: CONFIGS,
  projectFiles: /^deno\.jsonc?$/,
  inTestFiles: /\bDeno\.test\b|["'](jsr:)?@std\/testing/,
  workspaceGlobs: (root) => CONFIGS.flatMap((name) => readGlobs(root, name, "workspace", "members")),
  runsFromRoot: () => true,
};
