import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { findInstalled } from "../installed.ts";
import { OLDEST_MAJOR } from "./internals.ts";

export interface InstalledJest {
  version: string;
  /** The command's script. */
  cli: string;
  /** The files of `@jest/core` and `jest-runtime`. */
  core: string;
  runtime: string;
}

/** Each package is looked for from the one that needs it, as pnpm hoists none. */
export function locateJest(cwd: string): InstalledJest {
  const { folder, version } = findInstalled(cwd, "jest", "Jest", OLDEST_MAJOR);
  const cli = createRequire(join(folder, "package.json")).resolve("jest-cli/package.json");
  const core = createRequire(cli).resolve("@jest/core");
  return {
    version,
    cli: join(dirname(cli), "bin/jest.js"),
    core,
    runtime: createRequire(core).resolve("jest-runtime"),
  };
}
