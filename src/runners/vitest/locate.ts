import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { UsageError } from "../../model/errors.ts";

export interface InstalledVitest {
  folder: string;
  version: string;
  /** The command's script. */
  cli: string;
  /** The module that exports the default test runner, and the name that it goes by there. */
  runner: { file: string; name: string };
}

const OLDEST_MAJOR = 3;

/** The project's own Vitest. Ours is never used in its place: outcomes must be those that the project gets. */
export function locateVitest(cwd: string): InstalledVitest {
  let manifest: string;
  try {
    manifest = createRequire(join(cwd, "package.json")).resolve("vitest/package.json");
  } catch {
    throw new UsageError(
      `Vitest is not installed for ${cwd}. Install the project's dependencies, or name another runner with --runner.`,
    );
  }
  const folder = dirname(manifest);
  const { version, bin } = JSON.parse(readFileSync(manifest, "utf8")) as { version: string; bin: { vitest: string } };
  const [major = 0, minor = 0] = version.split(".").map(Number);
  if (major < OLDEST_MAJOR) {
    throw new UsageError(
      `This project has Vitest ${version}, and Proofline needs ${OLDEST_MAJOR} or later. Upgrade it, or use \`proofline report\` on its coverage files.`,
    );
  }
  const isAtTop = major > 4 || (major === 4 && minor >= 1);
  const runner = isAtTop
    ? { file: "dist/index.js", name: "TestRunner" }
    : { file: "dist/runners.js", name: "VitestTestRunner" };
  return { folder, version, cli: join(folder, bin.vitest), runner: { ...runner, file: join(folder, runner.file) } };
}
