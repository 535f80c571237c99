import { resolve } from "node:path";
import type { Command } from "commander";
import { removedHooks } from "../../agents/setup/removed-hooks.ts";
import { verify } from "../../guard/verify/verify.ts";
import { plain } from "../../render/terminal-text.ts";
import { type ChangeFlags, withChangeFlags } from "../change-flags.ts";
import { conclude, outOf } from "../conclude.ts";
import { rootOf } from "../flags.ts";
import { diagnosticsPath } from "../out-folder.ts";
import { readReport } from "../report-file.ts";

interface Flags extends ChangeFlags {
  evidence?: string[];
}

export function define(command: Command): void {
  withChangeFlags(command)
    .option("--evidence <file...>", "use this evidence of HEAD in place of the re-run")
    .action(async (args: string[], flags: Flags) => {
      const root = rootOf(flags);
      const out = outOf(root, flags);
      const { evidence, stop, isClean } = await verify({
        ...flags,
        root,
        args,
        accept: flags.accept ?? [],
        notesOn: removedHooks,
        baseline: flags.baseline === undefined ? undefined : readReport(flags.baseline),
        diagnosticsFile: diagnosticsPath(out),
        say: (line) => console.error(plain(line)),
        ours: [out, ...(flags.evidence ?? [])].map((path) => resolve(path)),
      });
      await conclude(evidence, root, flags, { stop, record: isClean });
    });
}
