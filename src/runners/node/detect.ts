import { manifestIn } from "../../collect/detect/manifest.ts";
import type { Detection } from "../runner.ts";

export const detection: Detection = {
  inTestFiles: /(from|import|require)[\s(]*["']node:test["']/,
  isSetUpByScripts: true,
  runsFromRoot: (_root, folder) => !manifestIn(folder).scripts?.test,
};
