import type { Command } from "commander";
import { DEFAULT_LIMIT } from "../../analyse/queries/next.ts";
import { censoredWorkList, censorFor } from "../../guard/lock/censor.ts";
import { readHidden } from "../../guard/lock/hidden.ts";
import { colorsFor, jsonLine } from "../../render/terminal-text.ts";
import { renderWorkList } from "../../render/terminal-work.ts";
import { parseCount, type RootFlags, rootOf, withRoot } from "../flags.ts";
import { readWork } from "../last-work.ts";
import { type OutFlags, outOf, withOut } from "../out-folder.ts";

interface Flags extends RootFlags, OutFlags {
  json?: boolean;
  limit: number;
}

export function define(command: Command): void {
  withOut(withRoot(command))
    .option("--json", "print { items, total, verdict, reasons }")
    .option("--limit <n>", "list at most this many", parseCount, DEFAULT_LIMIT)
    .action((flags: Flags) => {
      const root = rootOf(flags);
      const hidden = readHidden(root, { skipsDamaged: true });
      const stored = readWork(outOf(root, flags));
      const work = { ...stored, reasons: stored.reasons.map(censorFor(hidden)) };
      const list = censoredWorkList(work, flags.limit, hidden);
      if (flags.json) console.log(jsonLine({ ...list, verdict: work.verdict, reasons: work.reasons }));
      else process.stdout.write(renderWorkList(work, list, colorsFor(process.stdout)));
    });
}
