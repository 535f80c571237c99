// Tells a test that only fails from one that the product fails. No fix and no new code can turn the first green.
import type { Analysis } from "../model/report.ts";
import type { TestEvidence } from "../model/test-evidence.ts";
import { hasCertainFailure } from "../test-syntax/certain-failure.ts";

/** What ran at the top of its file or in TestMain counts only where the test reads the result, which is a contact. */
function missesProduct({ facts }: Analysis, { touches, scopes, contacts }: TestEvidence): boolean {
  const hasSharedWork = scopes.some((at) => facts.scopes[at]?.kind !== "file" && facts.scopes[at]?.touches.length);
  return touches?.length === 0 && contacts?.length === 0 && !hasSharedWork;
}

/** `seen` failed in `analysis`, and `text` is its file's. Undefined where the product may be the cause. */
export async function whyFailsAnyway(
  analysis: Analysis,
  seen: TestEvidence,
  text: string,
): Promise<string | undefined> {
  const { file, line, error, checks } = seen;
  if (missesProduct(analysis, seen)) return "fails without entering product code";
  const failedAt = error?.at?.file === file ? error.at.line : undefined;
  const failing = checks.filter((check) => check.file === file && check.line === failedAt);
  if (failing.length > 0 && failing.every(({ compares }) => compares !== "values"))
    return "fails on values that the product did not make";
  const isCertain = line !== undefined && (await hasCertainFailure(file, text, line, failedAt));
  return isCertain ? "fails whatever the code does" : undefined;
}
