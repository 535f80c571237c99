// The diff for the page. Every changed file is named, and one whose lines are not kept says why.
import { createHash } from "node:crypto";
import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { ChangedFile, Hunk } from "../../model/diff.ts";
import { hashText } from "../../model/hash.ts";
import { compareText } from "../../model/lists.ts";
import { linesOf } from "../../render/fingerprint.ts";
import { git, untrackedFiles } from "../../system/git.ts";
import { decodeText } from "../../system/text.ts";
import { type Commit, changedBetween } from "./commit-tree.ts";
import { diffTexts, type Versions } from "./diff-texts.ts";
import type { Base, Job } from "./job.ts";
import { readNewLineEnds } from "./line-ends.ts";
import { isTestSideByPath } from "./split.ts";

const MOST_BYTES = 2_000_000;
/** In characters of hunks: for one file, and for all together. */
const MOST_FOR_ONE = 200_000;
const MOST_FOR_ALL = 4_000_000;
const MOST_SUBJECTS = 3;
const ROLES: ChangedFile["role"][] = ["product", "test", "other"];
const HOLDS_SECRETS = /(^|\/)(\.env(\.[^/]*)?|\.envrc|\.npmrc|\.netrc|\.pypirc|id_[a-z\d]+)$|\.(pem|key|env|tfvars)$/;

type Named = Pick<ChangedFile, "path" | "status" | "role">;
type Read = Versions & Pick<ChangedFile, "omitted">;

function readVersions(before: Buffer | undefined, after: Buffer | undefined): Read {
  const isLarge = [before, after].some((bytes) => bytes && bytes.length > MOST_BYTES);
  // As git tells it.
  const isBinary = [before, after].some((bytes) => bytes?.subarray(0, 8000).includes(0));
  if (isBinary || isLarge) {
    // By its hash, a file that only moved is still known again.
    const hashOf = (bytes?: Buffer): string | undefined => bytes && createHash("sha256").update(bytes).digest("hex");
    return { omitted: isBinary ? "binary" : "large", before: hashOf(before), after: hashOf(after) };
  }
  const textOf = (bytes?: Buffer): string | undefined =>
    bytes && (bytes.length === 0 ? "" : `${linesOf(decodeText(bytes)).join("\n")}\n`);
  return { before: textOf(before), after: textOf(after) };
}

function countsOf(hunks: Hunk[]): ChangedFile["counts"] {
  const count = (sign: string): number => hunks.flatMap(({ lines }) => lines.filter(([each]) => each === sign)).length;
  return { added: count("+"), removed: count("-") };
}

function withinLimits(files: ChangedFile[]): ChangedFile[] {
  let room = MOST_FOR_ALL;
  return files.map((file) => {
    const size = file.hunks.flatMap(({ lines }) => lines).reduce((sum, line) => sum + line.length + 1, 0);
    if (size > Math.min(room, MOST_FOR_ONE))
      return { ...file, hunks: [], omitted: size > MOST_FOR_ONE ? "large" : "no-room" };
    room -= size;
    return file;
  });
}

/** `folder` holds the new side's files. `testFiles` are those that a runner ran, whatever their names. */
export function readDiff(job: Job, { fork }: Base, folder: string, testFiles: readonly string[]): ChangedFile[] {
  const { head, config } = job;
  const ran = new Set(testFiles);
  const untracked = new Set(untrackedFiles(folder));
  function nameOf(path: string): Named {
    const status = !fork.ids.has(path) ? "added" : head.ids.has(path) ? "edited" : "removed";
    const isProduct = (status === "removed" ? fork : head).isSource(path);
    return {
      path,
      status,
      role: isTestSideByPath(path, config) || (ran.has(path) && !isProduct) ? "test" : isProduct ? "product" : "other",
    };
  }
  function whyUnread({ path, role, status }: Named): Read["omitted"] {
    if (job.isHidden(path)) return "hidden";
    const stats = status === "removed" ? undefined : lstatSync(join(folder, path), { throwIfNoEntry: false });
    // The working tree's side would be what the link points to, which may lie anywhere.
    if (stats?.isSymbolicLink()) return "link";
    // A CI step may leave its credentials in the workspace, and a report is passed around.
    if (HOLDS_SECRETS.test(path) || (role === "other" && untracked.has(path))) return "private";
    return stats && stats.size > MOST_BYTES ? "large" : undefined;
  }

  const all = changedBetween(fork, head)
    .map(nameOf)
    .map((file) => ({ ...file, hunks: [], omitted: whyUnread(file) }));
  const open = all.filter(({ omitted }) => !omitted);
  const contentsIn = (side: Commit): (Buffer | undefined)[] => side.bytes(open.map(({ path }) => path));
  const before = contentsIn(fork);
  const after = contentsIn(head);
  const read = open.map((_, at) => readVersions(before[at], after[at]));
  const diffs = diffTexts(read);
  const moved = new Set([...diffs].flatMap(([at, { from }]) => (from === at ? [] : from)));
  const lineEnds = readNewLineEnds(
    folder,
    open.flatMap(({ path }, at) =>
      read[at]?.omitted ? [] : { path, before: before[diffs.get(at)?.from ?? at], after: after[at] },
    ),
  );

  const files = open.flatMap((file, at): ChangedFile[] => {
    if (moved.has(at)) return [];
    const { from = at, hunks = [] } = diffs.get(at) ?? {};
    const named = from === at ? file : { ...file, status: "renamed" as const, from: open[from]?.path };
    const omitted = read[at]?.omitted ?? read[from]?.omitted;
    if (omitted) return [{ ...named, omitted }];
    const hash = after[at] && hashText(decodeText(after[at]));
    return [{ ...named, hash, counts: countsOf(hunks), lineEnds: lineEnds.get(file.path), hunks }];
  });
  const byRole = (a: Named, b: Named): number =>
    ROLES.indexOf(a.role) - ROLES.indexOf(b.role) || compareText(a.path, b.path);
  return withinLimits([...files, ...all.filter(({ omitted }) => omitted)].sort(byRole));
}

/** Oldest first. Where there are more, the last is an ellipsis. */
export function readSubjects(root: string, { id }: Base): string[] {
  const log = git(root, ["log", "--no-merges", "--no-show-signature", "--reverse", "--format=%s", `${id}..HEAD`, "--"]);
  const subjects = log.split("\n").filter(Boolean);
  const kept = subjects.slice(0, MOST_SUBJECTS).map((subject) => subject.slice(0, 200));
  return subjects.length > kept.length ? [...kept, "…"] : kept;
}
