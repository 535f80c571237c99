// Runs the project's own `vitest run` with one more reporter. From there the rest is put in place: see reporter.ts.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { UsageError } from "../../../model/errors.ts";
import { distPath } from "../../../system/package-files.ts";
import { withoutFlags } from "../../rerun-flags.ts";
import type { Invocation, Launch } from "../../runner.ts";
import { noModuleCacheFlags } from "../internals.ts";
import { locateVitest } from "../locate.ts";

export function prepareInvocation({ folder, cwd, args: given, settings }: Launch): Invocation {
  const args = settings.rerun ? withoutFlags(given, /^--(reporter|outputFile(\..*)?)$/, /^--coverage/) : given;
  const { cli, version } = locateVitest(cwd);
  const has = (flag: string): boolean => args.some((arg) => new RegExp(`^${flag}($|[=.])`).test(arg));
  if (has("--shard"))
    throw new UsageError("Give --shard to proofline, before the `--`, so that the evidence names its shard.");
  if (has("--watch") || has("-w") || has("--ui"))
    throw new UsageError("proofline runs the suite once. Leave out --watch and --ui.");

  // Vitest imports what lies in a node_modules folder as it is, without a trip through Vite.
  const reporter = join(folder, "node_modules/reporter.mjs");
  mkdirSync(join(folder, "node_modules"));
  const ours = JSON.stringify(pathToFileURL(distPath("runners/vitest/collect/reporter.js")).href);
  writeFileSync(reporter, `export { default } from ${ours};\n`);
  const coverage = has("--coverage") || has("--no-coverage") ? [] : ["--coverage.enabled=false"];
  return {
    command: process.execPath,
    args: [cli, "run", `--reporter=${reporter}`, ...coverage, ...noModuleCacheFlags(version), ...args],
    shown: has("--reporter"),
  };
}
