import { readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Evidence, Part } from "../../model/evidence.ts";
import { hashText } from "../../model/hash.ts";
import type { Report } from "../../model/report.ts";
import { atomicWrite } from "../../system/atomic-write.ts";
import { relativePath } from "../../system/paths.ts";
import { type LastVerdict, readTree, verdictPath } from "./last-verdict.ts";

/** False for old evidence, and when a file was edited while the tests ran. */
function isOfThisTree(root: string, parts: readonly Part[]): boolean {
  const files = parts.flatMap((part) => [...part.files, ...part.testFiles]);
  return files.every(({ path, hash }) => hash === null || hash === hashText(readFileSync(join(root, path), "utf8")));
}

/** Leaves the verdict where `hook stop` finds it. It never throws: with no record, the hook asks for another run. */
export function recordVerdict(root: string, { parts }: Evidence, report: Report, out: string): void {
  try {
    if (!parts.some((part) => part.origin !== "input")) return;
    // A shard or a few chosen tests may pass, but that does not show that "the tests pass".
    if (report.verdict === "PASS" && !(report.complete && report.totals.tests.passed > 0)) return;
    if (report.verdict !== "PASS") rmSync(verdictPath(root), { force: true });
    if (!isOfThisTree(root, parts)) return;
    const outputs = [relativePath(root, resolve(root, out))];
    const last: LastVerdict = { verdict: report.verdict, outputs, tree: readTree(root, outputs) };
    atomicWrite(verdictPath(root), JSON.stringify(last));
  } catch {
    // A read-only checkout, or evidence of files that are gone.
  }
}
