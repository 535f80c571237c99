import { statSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { loadConfig } from "../../config/load.ts";
import { MOST_BYTES, MOST_FILES, refusalsOf, refusalText } from "../../guard/candidate/admission.ts";
import { messageOf, UsageError } from "../../model/errors.ts";
import { plural } from "../../model/phrases.ts";
import { readText } from "../../system/text.ts";
import { printColumns } from "../columns.ts";
import { type RootFlags, rootOf, withRoot } from "../flags.ts";
import { projectPath } from "../project-path.ts";
import { type SubmitFlags, sendCandidates } from "../review-queue.ts";
import { withService } from "../service-flags.ts";

function read(root: string, path: string): { path: string; content: string } {
  const stats = statSync(join(root, path), { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UsageError(`${path} is ${stats ? "not a file" : "not there"}. Name each owner file.`);
  if (stats.size > 2 * MOST_BYTES) throw new UsageError(`${path} is larger than the limit of ${MOST_BYTES / 1024} KB.`);
  try {
    return { path, content: readText(join(root, path)) };
  } catch (error) {
    throw new UsageError(`${path} cannot be read: ${messageOf(error)}. Check its permissions.`);
  }
}

async function submit(typed: string[], flags: RootFlags & SubmitFlags): Promise<void> {
  const root = rootOf(flags);
  const paths = [...new Set(typed.map((each) => projectPath(root, each)))];
  if (paths.length > MOST_FILES)
    throw new UsageError(`That is ${paths.length} files. Submit at most ${MOST_FILES} at a time.`);
  const files = paths.map((path) => read(root, path));
  const refusals = refusalsOf(files, loadConfig(root).conventions);
  if (refusals.length > 0) throw new UsageError(`Nothing was submitted.\n${refusals.map(refusalText).join("\n")}`);

  const candidates = await sendCandidates(root, files, flags);
  printColumns(
    ["FILE", "OWNS", "REVIEW AT"],
    candidates.map(({ path, owner, url }) => [path, `${owner.target}#${owner.name}`, url]),
  );
  console.log(`Submitted ${plural(candidates.length, "candidate")}. A reviewer decides what goes into the repository.`);
}

export function define(command: Command): void {
  withService(withRoot(command))
    .argument("<file...>", "owner files")
    .option("--branch <name>", "the branch that they are for (default: the one checked out)")
    .option("--commit <ref>", "the pushed commit that they were written for (default: HEAD)")
    .action(submit);
}
