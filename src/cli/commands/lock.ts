import { type Command, Option } from "commander";
import { followLock } from "../../agents/setup/deny-rules.ts";
import { lockFiles, unlockFiles } from "../../guard/lock/lock.ts";
import { LOCK_FILE, type Lock, protectionIn, readLock } from "../../guard/lock/lock-file.ts";
import { messageOf } from "../../model/errors.ts";
import { type RootFlags, rootOf, withRoot } from "../flags.ts";

interface Flags extends RootFlags {
  hidden?: boolean;
  remove?: boolean;
}

function summaryOf(lock: Lock): string {
  const paths = Object.keys(lock.files);
  const protection = protectionIn(lock);
  const hidden = paths.filter((path) => protection(path) === "hidden").length;
  return `${LOCK_FILE} holds ${paths.length} ${paths.length === 1 ? "file" : "files"}, ${hidden} hidden.`;
}

export function define(command: Command): void {
  withRoot(command)
    .argument("<glob...>", "files, folders or quoted globs, relative to the root")
    .option("--hidden", "the hook also blocks reading and searching them")
    .addOption(new Option("--remove", "take these globs out of the lock").conflicts("hidden"))
    .action((globs: string[], flags: Flags) => {
      const root = rootOf(flags);
      const before = readLock(root);
      const lock = flags.remove ? unlockFiles(root, globs) : lockFiles(root, globs, flags.hidden ?? false);
      console.log(`${summaryOf(lock)} Commit it to the branch that verify compares with.`);
      try {
        const { path, changed } = followLock(root, before, lock);
        if (changed) console.log(`Updated the deny rules in ${path}.`);
      } catch (error) {
        console.error(`proofline: the lock is written, but no deny rule was updated. ${messageOf(error)}`);
      }
    });
}
