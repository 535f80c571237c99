// Each assessment has a folder of its own under `assessments` in the report's folder.
import { join } from "node:path";
import { globSync } from "glob";
import { messageOf, UsageError } from "../../model/errors.ts";
import { atomicWrite } from "../../system/atomic-write.ts";
import { readText } from "../../system/text.ts";
import { hashOf } from "../engine/workspace/snapshots.ts";
import type { Kind } from "./answers.ts";
import { type Assessment, assessmentSchema } from "./assessment.ts";

export function idOf(kind: Kind, input: string, run: string): string {
  return `${kind}-${hashOf(input).slice(0, 8)}-${hashOf(run).slice(0, 8)}`;
}

/** Gives the Markdown's path. */
export function saveAssessment(out: string, assessment: Assessment, markdown: string): string {
  const folder = join(out, "assessments", assessment.id);
  try {
    atomicWrite(join(folder, "assessment.json"), `${JSON.stringify(assessment, null, 2)}\n`);
    atomicWrite(join(folder, "assessment.md"), markdown);
  } catch (error) {
    throw new UsageError(`${folder} cannot be written: ${messageOf(error)}. Give --out a writable folder.`);
  }
  return join(folder, "assessment.md");
}

/** The assessments of bugs, oldest first, and the files that should hold one and do not. */
export function readGuesses(out: string): { guesses: Assessment[]; unreadable: string[] } {
  const guesses: Assessment[] = [];
  const unreadable: string[] = [];
  for (const path of globSync("assessments/bug-*/assessment.json", { cwd: out, posix: true })) {
    try {
      guesses.push(assessmentSchema.parse(JSON.parse(readText(join(out, path)))));
    } catch {
      unreadable.push(path);
    }
  }
  const answered = guesses.filter(({ opinion }) => opinion);
  return { guesses: answered.sort((a, b) => a.at.localeCompare(b.at)), unreadable };
}
