import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { UsageError } from "../../model/errors.ts";

export interface InstalledJest {
  /** The command's script. */
  cli: string;
  /** The files of `@jest/core` and `jest-runtime`. */
  core: string;
  runtime: string;
}

const OLDEST_MAJOR = 29;

/** The project's own Jest. Each package is looked for from the one that needs it, as pnpm hoists none. */
export function locateJest(cwd: string): InstalledJest {
  let manifest: string;
  try {
    manifest = createRequire(join(cwd, "package.json")).resolve("jest/package.json");
  } catch {
    throw new UsageError(
      `Jest is not installed for ${cwd}. Install the project's dependencies, or name another runner with --runner.`,
    );
  }
  const { version } = JSON.parse(readFileSync(manifest, "utf8")) as { version: string };
  if (Number.parseInt(version, 10) < OLDEST_MAJOR) {
    throw new UsageError(
      `This project has Jest ${version}, and Proofline needs ${OLDEST_MAJOR} or later. Upgrade it, or use \`proofline report\` on its coverage files.`,
    );
  }
  const cli = createRequire(manifest).resolve("jest-cli/package.json");
  const core = createRequire(cli).resolve("@jest/core");
  return { cli: join(dirname(cli), "bin/jest.js"), core, runtime: createRequire(core).resolve("jest-runtime") };
}
