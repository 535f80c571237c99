import { readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Evidence, Part } from "../../model/evidence.ts";
import { hashText } from "../../model/hash.ts";
import type { Report } from "../../model/report.ts";
import { atomicWrite } from "../../system/atomic-write.ts";
import { relativePath } from "../../system/paths.ts";
import { type LastVerdict, readTree, verdictPath } from "./last-verdict.ts";

/** A shard, a few chosen files or a bare coverage file may pass, but none of them shows that "the tests pass". */
function isWholeSuite(parts: readonly Part[], report: Report, narrowed: boolean): boolean {
  if (report.totals.tests.passed === 0 || parts.some((part) => part.origin === "changed")) return false;
  const hasAllShards = ({ suite, shard }: Part): boolean =>
    !shard ||
    new Set(parts.filter((part) => part.suite === suite).map((part) => part.shard?.index)).size >= shard.count;
  const ran = new Set(report.tests.filter(({ outcome }) => outcome === "passed").map(({ file }) => file));
  const leftOut = parts.some((part) => part.testFiles.some(({ path }) => !ran.has(path)));
  return parts.every(hasAllShards) && !(narrowed && (leftOut || report.totals.tests.skipped > 0));
}

/** False for old evidence, and when a file was edited while the tests ran. */
function isOfThisTree(root: string, parts: readonly Part[]): boolean {
  const files = parts.flatMap((part) => [...part.files, ...part.testFiles]);
  return files.every(({ path, hash }) => hash === null || hash === hashText(readFileSync(join(root, path), "utf8")));
}

/**
 * Leaves the verdict where `hook stop` finds it. `narrowed` says that the user gave the runner arguments, which may have
 * picked some tests. It never throws: a missing record only means that the hook asks for another run.
 */
export function recordVerdict(root: string, { parts }: Evidence, report: Report, out: string, narrowed = false): void {
  try {
    if (!parts.some((part) => part.origin !== "input")) return;
    if (report.verdict === "PASS" && !isWholeSuite(parts, report, narrowed)) return;
    if (report.verdict !== "PASS") rmSync(verdictPath(root), { force: true });
    if (!isOfThisTree(root, parts)) return;
    const outputs = [relativePath(root, resolve(root, out))];
    const last: LastVerdict = { verdict: report.verdict, outputs, tree: readTree(root, outputs) };
    atomicWrite(verdictPath(root), JSON.stringify(last));
  } catch {
    // A read-only checkout, or evidence of files that are gone.
  }
}
