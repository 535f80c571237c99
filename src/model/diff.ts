// The diff of a change, as `check` and `verify --base` keep it for the page.
import { z } from "zod";
import { lineNumber, natural } from "./primitives.ts";

const hunkSchema = z.object({
  /** The number of its first line on each side. On a side where it has none, that of the line which follows. */
  before: lineNumber,
  after: lineNumber,
  /** Each starts with "+", "-" or a space. When the source is left out, that sign is all. */
  lines: z.array(z.string()),
});
export type Hunk = z.infer<typeof hunkSchema>;

const changedFileSchema = z.object({
  /** For a removed file, as the base has it. */
  path: z.string(),
  status: z.enum(["added", "removed", "edited", "renamed"]),
  from: z.string().optional(),
  role: z.enum(["product", "test", "other"]),
  /** `hashText` of the version that the hunks lead to. */
  hash: z.string().optional(),
  /** Of its lines. Absent where they were not compared. */
  counts: z.object({ added: natural, removed: natural }).optional(),
  /** What its lines now end in, where they ended otherwise. The hunks leave that out. */
  lineEnds: z.enum(["LF", "CRLF", "mixed"]).optional(),
  hunks: z.array(hunkSchema),
  /** Why it has no hunks. `private`: it may hold a secret. `no-room`: the files before it used up the limit. */
  omitted: z.enum(["binary", "large", "no-room", "link", "private", "hidden"]).optional(),
});
export type ChangedFile = z.infer<typeof changedFileSchema>;

export const diffSchema = z.object({
  base: z.string(),
  /** Of its first few commits: what its author says that it does. Absent when the source is left out. */
  subjects: z.array(z.string()).optional(),
  /** Product code, then tests, then the rest. */
  files: z.array(changedFileSchema),
  /** The source is left out. */
  signsOnly: z.boolean().optional(),
  /** How many files changed in the repository outside the project's folder. */
  outside: natural.optional(),
  /** The changed files that `--accept` was given for. */
  accepted: z.array(z.string()).optional(),
});
export type Diff = z.infer<typeof diffSchema>;

/** Which lines changed, without their text. */
export function withSignsOnly({ subjects, ...diff }: Diff): Diff {
  const signsOf = (hunk: Hunk): Hunk => ({ ...hunk, lines: hunk.lines.map((line) => line.slice(0, 1)) });
  return { ...diff, signsOnly: true, files: diff.files.map((file) => ({ ...file, hunks: file.hunks.map(signsOf) })) };
}
