import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { analyse } from "../../analyse/analyse.ts";
import { type Answer, whoRan } from "../../analyse/queries/who.ts";
import { whoRanSince } from "../../analyse/queries/who-since.ts";
import { UsageError } from "../../model/errors.ts";
import { hashText } from "../../model/hash.ts";
import { plain } from "../../render/terminal-text.ts";
import { whoLines } from "../../render/terminal-who.ts";
import { type RootFlags, rootOf, withRoot } from "../flags.ts";
import { readEvidence, textNow } from "../last-evidence.ts";
import { EVIDENCE_FILE, fullestEvidencePath, type OutFlags, outOf, withOut } from "../out-folder.ts";
import { projectPath } from "../project-path.ts";

interface Flags extends RootFlags, OutFlags {
  json?: boolean;
}

const WITH_EXTENSION = /^(.+?\.\w+)[:#](.+?)(?::\d+)?$/;
/** Such as `bin/cli:3`. What follows a drive's colon holds a slash. */
const WITHOUT_EXTENSION = /^((?:.*[/\\])?[^/\\.]+?)[:#]([^/\\]+?)(?::\d+)?$/;

/** A column, as in a stack trace, is let go. */
export function splitPlace(root: string, place: string, name?: string): { file: string; within?: string } {
  const parts = name ? null : (WITH_EXTENSION.exec(place) ?? WITHOUT_EXTENSION.exec(place));
  const [, typed = place, within = name] = parts ?? [];
  return { file: projectPath(root, typed), within };
}

/** `hash` is of the version of the file that ran. */
export function readWho(
  root: string,
  out: string,
  file: string,
  within?: string,
): { answer: Answer; hash?: string | null } {
  const path = join(out, EVIDENCE_FILE);
  if (!existsSync(path)) throw new UsageError(`${path} does not exist. Run \`proofline run\` first, or give --out.`);
  const analysis = analyse(readEvidence(path));
  const wholePath = fullestEvidencePath(out);
  const exists = (each: string): boolean => existsSync(join(root, each));
  const answer =
    wholePath === path
      ? whoRan(analysis, file, within)
      : whoRanSince(analysis, analyse(readEvidence(wholePath)), exists, file, within);
  return { answer, hash: analysis.facts.files.find((each) => each.path === file)?.hash };
}

export function define(command: Command): void {
  withOut(withRoot(command))
    .argument("<place>", "src/cart.ts:42, src/cart.ts:total or src/cart.ts")
    .argument("[function]", "a function's name, where the place is a file")
    .option("--json", "print { headline, complete, tests }")
    .action((place: string, name: string | undefined, flags: Flags) => {
      const root = rootOf(flags);
      const { file, within } = splitPlace(root, place, name);
      const { answer, hash: ran } = readWho(root, outOf(root, flags), file, within);
      const now = textNow(root, file);
      if (now !== undefined && ran && hashText(now) !== ran) {
        console.error(`proofline: ${plain(file)} has changed since this run. Lines refer to the version that ran.`);
      }
      console.log(flags.json ? JSON.stringify(answer) : whoLines(answer).join("\n"));
    });
}
