import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { removedHooks } from "../../agents/setup/removed-hooks.ts";
import { adviseOnOpenBugs } from "../../agents/write/doubted-mutants.ts";
import { Standby } from "../../collect/standby.ts";
import { closeScratch } from "../../guard/change/crossings.ts";
import { type CheckRequest, check, type Kept, keepNothing } from "../../guard/check/check.ts";
import { stampTree, waitForChange } from "../../guard/check/watch-tree.ts";
import { messageOf } from "../../model/errors.ts";
import { describeProgress } from "../../mutate/execute/progress.ts";
import type { MutationSession } from "../../mutate/execute/session.ts";
import { plain } from "../../render/terminal-text.ts";
import { atomicWrite } from "../../system/atomic-write.ts";
import { type ChangeFlags, findBase, withChangeFlags } from "../change-flags.ts";
import { conclude, outOf } from "../conclude.ts";
import { firstSignal } from "../first-signal.ts";
import { rootOf } from "../flags.ts";
import { diagnosticsPath, fullestEvidencePath } from "../out-folder.ts";
import { liveLine, progressLine } from "../progress.ts";

interface Flags extends ChangeFlags {
  fix?: boolean;
  all?: boolean;
  mutants: boolean;
  watch?: boolean;
}

interface Warm extends Pick<CheckRequest, "standby"> {
  kept?: Kept;
  session?: MutationSession;
}

/** Its own file, so that a few mutants do not push out those of a whole `mutate`. */
const CACHE_FILE = ".check-cache.jsonl";

async function checkOnce(
  args: string[],
  flags: Flags & { base: string },
  { kept, session, standby }: Warm = {},
): Promise<void> {
  const root = rootOf(flags);
  const out = outOf(root, flags);
  // The report's own folder is all that `check` adds to the tree, and it must not get into a commit.
  if (flags.out === undefined && !existsSync(out)) atomicWrite(join(out, ".gitignore"), "*\n");
  const tests = progressLine();
  const mutants = liveLine(describeProgress);
  const request: CheckRequest = {
    ...flags,
    root,
    args,
    out,
    accept: flags.accept ?? [],
    notesOn: removedHooks,
    evidenceFile: fullestEvidencePath(out),
    diagnosticsFile: diagnosticsPath(out),
    progress: tests.show,
    standby,
    mutation: { cache: join(out, CACHE_FILE), onProgress: mutants.show, session },
    say(line) {
      tests.end();
      console.error(plain(line));
    },
  };
  const checked = { ...flags, args, began: Date.now() };
  const { evidence, stop } = await check(request, kept).finally(tests.end);
  await conclude(adviseOnOpenBugs(evidence, root), root, flags, { stop, checked });
  const loaded = evidence.parts.flatMap(({ files }) => files.filter(({ listed }) => listed));
  if (!stop) await standby?.prepare(loaded.map(({ path }) => path));
}

async function watch(args: string[], flags: Flags & { base: string }): Promise<void> {
  const root = rootOf(flags);
  const out = outOf(root, flags);
  const { openMutationSession } = await import("../../mutate/execute/session.ts");
  const standby = flags.cap === undefined && flags.stall === undefined ? new Standby(root, [out]) : undefined;
  const warm = { kept: keepNothing(), session: openMutationSession(), standby };
  const ending = new AbortController();
  void firstSignal().then(() => ending.abort());
  try {
    let stamp: string | undefined = stampTree(root, out);
    while (stamp !== undefined) {
      // A config that is half written must not end the watch.
      await checkOnce(args, flags, warm).catch((error) => console.error(`proofline: ${plain(messageOf(error))}`));
      if (!ending.signal.aborted) console.error("Waiting for a save. Press Ctrl+C to stop.\n");
      stamp = await waitForChange(root, out, stamp, ending.signal);
    }
  } finally {
    closeScratch(warm.kept);
    await Promise.all([warm.session.close(), standby?.close()]);
  }
}

export function define(command: Command): void {
  withChangeFlags(command)
    .option("--fix", "the change mends a bug, so a new or edited test must fail without it")
    .option("--all", "run every test, and not only those that the change can affect")
    .option("--no-mutants", "leave the changed lines unmutated")
    .option("--watch", "stay, and check again after each save")
    .action((args: string[], given: Flags) => {
      const flags = Object.assign(given, { base: given.base ?? findBase(rootOf(given)) });
      return flags.watch ? watch(args, flags) : checkOnce(args, flags);
    });
  const base = command.options.find(({ long }) => long === "--base");
  if (base) base.description = "judge the change since the merge base with this commit (default: the default branch)";
}
