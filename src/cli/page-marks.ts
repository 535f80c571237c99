// What a page needs to show a project's marks, and to keep new ones apart from other projects'.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../model/errors.ts";
import { hashText } from "../model/hash.ts";
import { JUDGMENTS_FILE } from "../model/judgments.ts";
import { parseJudgments, type ReadJudgments } from "../model/judgments-file.ts";
import type { DashboardOptions } from "../render/dashboard.ts";
import { plain } from "../render/terminal-text.ts";
import { tryGit } from "../system/git.ts";
import { readText } from "../system/text.ts";

function readJudgments(path: string): ReadJudgments {
  try {
    return parseJudgments(readText(path), JUDGMENTS_FILE);
  } catch (error) {
    return { judgments: [], removed: [], damage: `${JUDGMENTS_FILE} cannot be read: ${messageOf(error)}.` };
  }
}

/** The same for every clone of a repository, by HTTPS or SSH, so that CI's page and a local one share their marks. */
export function readProjectKey(root: string, title: string): string {
  const origin = tryGit(root, ["config", "--local", "--get", "remote.origin.url"]);
  const repository = origin
    ?.replace(/^(\w+:\/\/)?([^/]*@)?/, "")
    .replace(/:(\d+\/)?/, "/")
    .replace(/(\.git)?\/*$/, "");
  const parts = repository ? [repository.toLowerCase(), tryGit(root, ["rev-parse", "--show-prefix"])] : [root, title];
  return hashText(parts.join("\0")).slice(0, 16);
}

export function readPageMarks(root: string, title: string): Partial<DashboardOptions> {
  const projectKey = readProjectKey(root, title);
  const path = join(root, JUDGMENTS_FILE);
  if (!existsSync(path)) return { projectKey };
  const { judgments, ...judgmentsFile } = readJudgments(path);
  const { damage, conflict } = judgmentsFile;
  if (damage) console.error(`proofline: ${plain(damage)} The marks that cannot be read are left out of this report.`);
  if (conflict) {
    console.error(
      `proofline: ${JUDGMENTS_FILE} holds a merge conflict. The dashboard shows both sides' marks: export them from its Marks view to resolve it.`,
    );
  }
  return { projectKey, judgments, judgmentsFile };
}
