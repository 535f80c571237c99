// The reader's acceptances as the `--accept` list of `proofline check`.
import type { Diff } from "../../src/model/diff.ts";
import { distinct, groupBy } from "../../src/model/lists.ts";
import type { Finding } from "../../src/model/report.ts";
import type { Placed } from "./placing.ts";
import { marksFor } from "./subjects.ts";

export interface Acceptance {
  /** For a POSIX shell. Absent where the marks add nothing. */
  flag?: string;
  /** Files with an accepted finding, and with `open` others, which the flag would let through unseen. */
  held: { file: string; open: Finding[] }[];
}

/** A path that exists stands for itself in `--accept`. Any other is read as a glob. */
function wordFor(path: string, isGone: boolean): string {
  const literal = isGone ? path.replace(/[\\*?[\]{}()!+@|]/g, "\\$&") : path;
  // A leading dash would be a flag, and a leading "!" an exclusion.
  const word = /^[-!]/.test(literal) ? `./${literal}` : literal;
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function acceptanceOf(
  findings: readonly Finding[],
  marks: readonly Placed[],
  diff: Pick<Diff, "files" | "accepted">,
): Acceptance {
  // Readers may disagree, and then nothing is settled.
  const current = marks.filter(({ status }) => status !== "stale");
  const marksOn = groupBy(current, ({ target }) => target?.kind === "finding" && target.finding.id);
  const isAccepted = ({ id }: Finding): boolean =>
    marksOn.get(id)?.every(({ judgment }) => judgment.mark === "accept") ?? false;
  const acceptable = findings.filter(({ id, code, file }) =>
    marksFor({ kind: "finding", finding: id, code, file }).includes("accept"),
  );
  const files = [...groupBy(acceptable, ({ file }) => file)]
    .filter(([, all]) => all.some(isAccepted))
    .map(([file, all]) => ({ file, open: all.filter((each) => !isAccepted(each)) }));
  const ready = files.flatMap(({ file, open }) => (open.length === 0 ? file : []));
  const gone = new Set(diff.files.flatMap(({ path, status, from }) => (status === "removed" ? path : (from ?? []))));
  // What this run was given is no finding any more, and the next run needs it again.
  const words = distinct([...(diff.accepted ?? []), ...ready].sort()).map((path) => wordFor(path, gone.has(path)));
  return {
    flag: ready.length > 0 ? `--accept ${words.join(" ")}` : undefined,
    held: files.filter(({ open }) => open.length > 0),
  };
}
