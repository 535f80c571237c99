// The usual advice for a survivor is to kill it. For one on which a suspected bug's case passes, that would pin the bug.
import { analyse } from "../../analyse/analyse.ts";
import type { Evidence } from "../../model/evidence.ts";
import { evidenceOf, sealPart } from "../../model/union.ts";
import type { SuspectedBug } from "../../model/writing.ts";
import { hashFunction, readOpenBugs } from "./open-bugs.ts";

const IN_DOUBT = "Leave it until a person has judged the suspected bug: the case that failed passes with this change.";

export function withAdviceOnDoubts({ parts, sources }: Evidence, bugs: SuspectedBug[]): Evidence {
  const ids = new Set(bugs.flatMap(({ passesOn = [] }) => passesOn));
  const advised = parts.map((part) => {
    const { mutation } = part;
    if (!mutation) return part;
    const mutants = mutation.mutants.map((each) =>
      ids.has(each.id) && each.advice ? { ...each, advice: IN_DOUBT } : each,
    );
    return sealPart({ ...part, mutation: { ...mutation, mutants } });
  });
  return evidenceOf(advised, sources);
}

/** Advises by the suspected bugs that earlier runs of `agent write` left open. */
export function adviseOnOpenBugs(evidence: Evidence, root: string): Evidence {
  try {
    const entries = readOpenBugs(root);
    if (entries.length === 0 || !evidence.parts.some(({ mutation }) => mutation)) return evidence;
    const { report } = analyse(evidence);
    const open = entries.filter((entry) => hashFunction(root, report, entry).hash === entry.hash);
    return withAdviceOnDoubts(
      evidence,
      open.flatMap(({ bugs }) => bugs),
    );
  } catch {
    // `agent write` says what is wrong with a damaged list. It must not cost this run its report.
    return evidence;
  }
}
