import { z } from "zod";
import { sinceRun } from "../../analyse/queries/affected/since-run.ts";
import { readHistory } from "../../guard/affected/affected-tests.ts";
import { combine } from "../../model/combine.ts";
import { UsageError } from "../../model/errors.ts";
import type { Evidence } from "../../model/evidence.ts";
import { listSome, plural } from "../../model/phrases.ts";
import { plain } from "../../render/terminal-text.ts";
import { relativePath } from "../../system/paths.ts";
import type { Project } from "./project.ts";

export const staleSchema = z.string().optional().describe("Present where files have changed since the report.");

const AGAIN = "Call `check` or `run` for fresh facts.";

export function requireEvidence(project: Project): Evidence {
  const evidence = project.readEvidence();
  if (!evidence) throw new UsageError(`There is no report in ${project.out} yet. Call \`run\` or \`check\` first.`);
  return evidence;
}

/** Undefined where the project is as the run saw it. */
export function readStaleness({ root, out }: Project, evidence: Evidence): string | undefined {
  const since = sinceRun(readHistory(root), combine(evidence));
  if (!since) return `The report may be stale: it is of a commit that this checkout lacks. ${AGAIN}`;
  const outputs = `${relativePath(root, out)}/`;
  const changed = [...since.changed].filter((path) => !path.startsWith(outputs));
  if (changed.length === 0) return undefined;
  return `The report is stale: ${plural(changed.length, "file")} changed since (${plain(listSome(changed))}). ${AGAIN}`;
}
