import { posix } from "node:path";
import { answersTo } from "../../model/anonymous.ts";
import type { FunctionEvidence } from "../../model/file-evidence.ts";
import { familyOf, withoutExtension } from "../../ownership/owner-path.ts";
import { undefinedIfOverLimit } from "../compute/process.ts";
import type { Service } from "../service.ts";
import type { CandidateRow } from "../store/review-tables.ts";
import { entriesAt, isPlainFile, type Mirror, readText } from "./repository/mirror.ts";
import { parseFunctions } from "./target-functions.ts";

export interface TargetFile {
  path: string;
  /** Undefined where it is too large. */
  text: string | undefined;
  /** Undefined where it cannot be parsed. */
  functions: FunctionEvidence[] | undefined;
}

/** The source file that an owner file's path names, as the commit has it. Of several, the one with the function. */
export async function targetAt(
  { compute }: Service,
  mirror: Mirror,
  { projectId, sha, path, target, name }: Pick<CandidateRow, "projectId" | "sha" | "path" | "target" | "name">,
): Promise<TargetFile | undefined> {
  const folder = posix.dirname(target);
  const siblings = await entriesAt(mirror, sha, [folder === "." ? "" : `${folder}/`]);
  const found: TargetFile[] = [];
  for (const entry of siblings.filter((each) => isPlainFile(each) && withoutExtension(each.path) === target)) {
    const text = await readText(mirror, entry.id);
    const parsing =
      text === undefined ? undefined : compute.run(projectId, "reading", parseFunctions, { path: entry.path, text });
    found.push({ path: entry.path, text, functions: await parsing?.catch(undefinedIfOverLimit) });
  }
  return (
    found.find(({ functions }) => functions?.some((each) => answersTo(each.name, name))) ??
    found.find((file) => familyOf(file.path) === familyOf(path))
  );
}
