import { listInFile } from "../../collect/detect/manifest.ts";
import { firstExisting } from "../config-files.ts";
import type { Detection } from "../runner.ts";

const CONFIGS = ["deno.json", "deno.jsonc"];

export const detection: Detection = {
  configIn: (folder) => firstExisting(folder, CONFIGS),
  manifests: CONFIGS,
  projectFiles: /^deno\.jsonc?$/,
  inTestFiles: /\bDeno\.test\b|["'](jsr:)?@std\/testing/,
  workspaceGlobs: (root) => CONFIGS.flatMap((name) => listInFile(root, name, "(?:workspace|members)")),
  runsFromRoot: () => true,
};
