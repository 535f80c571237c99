import type { Evidence, Part } from "../../model/evidence.ts";
import { evidenceOf, sealPart } from "../../model/union.ts";
import { protectionIn, readLock } from "./lock-file.ts";

/** Takes the text of hidden files out of evidence, or the report would show the implementer what the hook may not. */
export function withoutHidden(evidence: Evidence, root: string): Evidence {
  let lock: ReturnType<typeof readLock>;
  try {
    lock = readLock(root);
  } catch {
    // Only `verify` and the hook judge the lock. A damaged one must not cost a run its report.
  }
  if (!lock?.patterns.some(({ hidden }) => hidden)) return evidence;
  const protection = protectionIn(lock);
  const isHidden = (path: string): boolean => protection(path) === "hidden";
  const files = evidence.parts.flatMap((part) => [...part.files, ...part.testFiles]);
  const hashes = new Set(files.filter(({ path }) => isHidden(path)).map(({ hash }) => hash));
  const redacted = (part: Part): Part => {
    const tests = part.tests.map((test) => ({
      ...test,
      checks: test.checks.map(({ text, ...check }) => (isHidden(check.file) || !text ? check : { ...check, text })),
    }));
    return sealPart({ ...part, tests });
  };
  const sources = Object.entries(evidence.sources).filter(([hash]) => !hashes.has(hash));
  return evidenceOf(evidence.parts.map(redacted), Object.fromEntries(sources));
}
