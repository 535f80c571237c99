import type { Command } from "commander";
import { loadConfig } from "../../config/load.ts";
import { findAffectedTests } from "../../guard/affected/affected-tests.ts";
import { plain } from "../../render/terminal-text.ts";
import { type RootFlags, rootOf, withRoot } from "../flags.ts";
import { fullestEvidencePath, type OutFlags, outOf, withOut } from "../out-folder.ts";

interface Flags extends RootFlags, OutFlags {
  base: string;
  json?: boolean;
}

export function define(command: Command): void {
  withOut(withRoot(command))
    .requiredOption("--base <ref>", "the commit to compare the working tree with")
    .option("--json", "print { files, all, reasons }")
    .action((flags: Flags) => {
      const root = rootOf(flags);
      const evidenceFile = fullestEvidencePath(outOf(root, flags));
      const { files, all, reasons } = findAffectedTests(root, flags.base, loadConfig(root), evidenceFile);
      if (flags.json) return console.log(JSON.stringify({ files, all, reasons }));
      // Standard output holds paths alone, so that it can be piped to a runner.
      for (const reason of files.length > 0 ? reasons : ["No test file is affected."]) console.error(plain(reason));
      process.stdout.write(files.map((path) => `${plain(path, 4096)}\n`).join(""));
    });
}
