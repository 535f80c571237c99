import { lstatSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join, resolve } from "node:path";
import { isChosenByChange } from "../../analyse/complete.ts";
import { listChanged } from "../../guard/change/working-tree.ts";
import type { Evidence, Part } from "../../model/evidence.ts";
import { hashText } from "../../model/hash.ts";
import { distinct } from "../../model/lists.ts";
import type { Report } from "../../model/report.ts";
import { atomicWrite } from "../../system/atomic-write.ts";
import { defaultBranch, isAncestor, mergeBase } from "../../system/git.ts";
import { relativePath } from "../../system/paths.ts";
import { readStamp } from "../../system/stamp.ts";
import {
  contentId,
  gitOf,
  indexPath,
  isOutput,
  type LastVerdict,
  listedByGit,
  readTree,
  SCOPES,
  type Scope,
  verdictPath,
} from "./last-verdict.ts";

/** How `check` was asked. */
export interface Checked {
  base: string;
  args: readonly string[];
  accept?: readonly string[];
  runner?: string;
  /** When it began, in milliseconds. */
  began: number;
}

type TreeState = Pick<LastVerdict, "tree" | "index" | "stamps">;

/** Some file systems keep time in steps this long, so a younger stamp could hide a second write. */
const COARSEST_MILLISECONDS = 2000;

/** False for old evidence, and when a file was edited while the tests ran. */
function isOfThisTree(root: string, parts: readonly Part[]): boolean {
  const files = parts.flatMap((part) => [...part.files, ...part.testFiles]);
  return files.every(({ path, hash }) => hash === null || hash === hashText(readFileSync(join(root, path), "utf8")));
}

/** `check` runs only what the change can affect, so its PASS says little unless it saw all of the change. */
function sawWholeChange(root: string, { base, args, accept = [], runner }: Checked, report: Report): boolean {
  if (accept.length > 0 || (!report.complete && (args.length > 0 || runner !== undefined))) return false;
  const branch = defaultBranch(root);
  if (branch === undefined) return report.complete;
  if (branch === base) return true;
  return isAncestor(root, mergeBase(root, base), mergeBase(root, branch));
}

function passesSuite(root: string, report: Report, checked?: Checked): boolean {
  const { passed, failed } = report.totals.tests;
  if (!checked) return report.complete && passed > 0;
  return (
    (report.complete || isChosenByChange(report)) && passed > 0 && failed === 0 && sawWholeChange(root, checked, report)
  );
}

/** Nothing where tests were picked by name, as no file is then known to have run whole. */
function filesByOutcome(parts: readonly Part[], { tests }: Report): Pick<LastVerdict, "passed" | "others"> {
  if (parts.some(({ filter, stop }) => stop || (filter && !filter.leftOut))) return {};
  const failed = distinct([
    ...tests.filter(({ outcome }) => outcome === "failed" || outcome === "no-result").map(({ file }) => file),
    ...parts.flatMap(({ faults }) => faults.map(({ file }) => file)),
  ]);
  const others = distinct([...failed, ...parts.flatMap(({ filter }) => filter?.leftOut ?? [])]);
  const ran = distinct(tests.filter(({ outcome }) => outcome === "passed").map(({ file }) => file));
  return { passed: ran.filter((file) => !failed.includes(file)), others };
}

function copyIndex(root: string, copy: string): boolean {
  const git = gitOf(root);
  const found = git && statSync(join(git.folder, "index"), { throwIfNoEntry: false });
  if (!git || !found) return false;
  atomicWrite(copy, readFileSync(join(git.folder, "index")));
  // git distrusts the entries of files that are as young as the index, so the copy must not look younger.
  const seconds = Math.floor(found.mtimeMs / 1000);
  utimesSync(copy, seconds, seconds);
  return true;
}

/** What `changedSince` later compares the tree with. */
export function saveTreeState(root: string, outputs: readonly string[], scope: Scope = "suite"): TreeState {
  const copy = indexPath(root, scope);
  const index = copyIndex(root, copy) ? readStamp(copy) : undefined;
  const listed = index && listedByGit(root, copy);
  if (!listed) return { tree: readTree(root, outputs) };
  const tree: LastVerdict["tree"] = Object.create(null);
  const stamps: LastVerdict["stamps"] = {};
  for (const [path, known] of listed) {
    if (known || isOutput(path, outputs)) continue;
    const stamp = readStamp(join(root, path));
    if (!isWrittenSince(join(root, path), Date.now() - COARSEST_MILLISECONDS)) stamps[path] = stamp;
    tree[path] = contentId(join(root, path)) ?? "";
  }
  return { tree, index, stamps };
}

function isWrittenSince(path: string, time: number): boolean {
  return (lstatSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0) > time;
}

/** A file that was saved after `check` chose its tests may affect others. What tools leave behind does not. */
function wasSavedDuring(root: string, { began }: Checked, { tree, outputs }: LastVerdict): boolean {
  const isYoung = (path: string): boolean => isWrittenSince(join(root, path), began);
  const ours = outputs.map((path) => join(root, path));
  return Object.keys(tree).some(isYoung) && listChanged(root, "HEAD", ours).some(isYoung);
}

/** Leaves the verdict where `hook stop` finds it. It never throws: with no record, the hook asks for another run. */
export function recordVerdict(root: string, { parts }: Evidence, report: Report, out: string, checked?: Checked): void {
  try {
    if (!checked && !parts.some((part) => part.origin !== "input")) return;
    const { verdict } = report;
    // A shard or a few chosen tests may pass, but that does not show that "the tests pass".
    const isLesser = verdict === "PASS" && !passesSuite(root, report, checked);
    if (verdict !== "PASS") for (const each of SCOPES) rmSync(verdictPath(root, each), { force: true });
    const files = verdict === "PASS" && !isLesser ? {} : filesByOutcome(parts, report);
    const scope = !isLesser ? "suite" : files.passed?.length ? "files" : "other";
    if (!isOfThisTree(root, parts)) return;
    const outputs = [relativePath(root, resolve(root, out))];
    const last: LastVerdict = { verdict, outputs, ...files, ...saveTreeState(root, outputs, scope) };
    if (checked && !report.complete && wasSavedDuring(root, checked, last)) return;
    atomicWrite(verdictPath(root, scope), JSON.stringify(last));
  } catch {
    // A read-only checkout, or evidence of files that are gone.
  }
}
