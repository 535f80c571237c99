import type { Command } from "commander";
import { loadConfig } from "../../config/load.ts";
import type { Config } from "../../model/config.ts";
import { plain } from "../../render/terminal-text.ts";
import { listFiles } from "../../source/find.ts";
import { affectedTests, looksLikeTest } from "../affected-tests.ts";
import { type RootFlags, rootOf, withRoot } from "../flags.ts";
import { readEvidence } from "../last-evidence.ts";
import { fullestEvidencePath, type OutFlags, outOf, withOut } from "../out-folder.ts";

interface Flags extends RootFlags, OutFlags {
  base: string;
  json?: boolean;
}

/** The runner's own list knows test files that their names do not give away, such as `test/cart.js`. */
function ranLast(out: string): Set<string> {
  try {
    const { parts } = readEvidence(fullestEvidencePath(out) ?? "");
    return new Set(parts.flatMap(({ testFiles }) => testFiles.map(({ path }) => path)));
  } catch {
    return new Set();
  }
}

function allTestFiles(root: string, config: Config, out: string): string[] {
  const known = ranLast(out);
  return listFiles(root).filter((path) => known.has(path) || looksLikeTest(path, config));
}

export function define(command: Command): void {
  withOut(withRoot(command))
    .requiredOption("--base <ref>", "the commit to compare the working tree with")
    .option("--json", "print { files, all, reasons }")
    .action((flags: Flags) => {
      const root = rootOf(flags);
      const [config, out] = [loadConfig(root), outOf(root, flags)];
      const { files: picked, reasons } = affectedTests(root, flags.base, config, out);
      const files = picked === "all" ? allTestFiles(root, config, out) : picked;
      if (flags.json) return console.log(JSON.stringify({ files, all: picked === "all", reasons }));
      // Standard output holds paths alone, so that it can be piped to a runner.
      for (const reason of files.length > 0 ? reasons : ["No test file is affected."]) console.error(plain(reason));
      process.stdout.write(files.map((path) => `${plain(path, 4096)}\n`).join(""));
    });
}
