import { readFileSync } from "node:fs";
import { join } from "node:path";
import { findInstalled, type Installed } from "../installed.ts";
import { OLDEST_MAJOR, testRunnerOf } from "./internals.ts";

export interface InstalledVitest extends Installed {
  /** The command's script. */
  cli: string;
  /** The module that exports the default test runner, and the name that it goes by there. */
  runner: { file: string; name: string };
}

export function locateVitest(cwd: string): InstalledVitest {
  const { folder, version } = findInstalled(cwd, "vitest", "Vitest", OLDEST_MAJOR);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as { bin: { vitest: string } };
  const { file, name } = testRunnerOf(version);
  return { folder, version, cli: join(folder, bin.vitest), runner: { file: join(folder, file), name } };
}
