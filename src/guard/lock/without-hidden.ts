// Keeps from a report what the hook keeps from the implementer: the text of hidden tests, and the values in it.
import type { ChangedFile, Diff } from "../../model/diff.ts";
import type { Evidence, Fault, Part } from "../../model/evidence.ts";
import { HIDDEN_FAILURE, HIDDEN_NAME, HIDDEN_UNPLACED } from "../../model/phrases.ts";
import type { Analysis } from "../../model/report.ts";
import type { TestEvidence, Waiver } from "../../model/test-evidence.ts";
import { evidenceOf, sealPart } from "../../model/union.ts";
import { censorFor } from "./censor.ts";
import type { Hidden } from "./hidden.ts";

const unexplained = (waiver: Waiver): Waiver => ({ ...waiver, reason: waiver.reason.trim() && HIDDEN_NAME });

function redactedTest(test: TestEvidence, isHidden: Hidden["isHidden"]): TestEvidence {
  const { file, error, waivers } = test;
  const checks = test.checks.map(({ text, ...check }) => (isHidden(check.file) || !text ? check : { ...check, text }));
  const isSecret = isHidden(file) || (error?.at !== undefined && isHidden(error.at.file));
  return {
    ...test,
    checks,
    ...(error && isSecret && { error: { message: HIDDEN_FAILURE, at: error.at } }),
    ...(waivers && isHidden(file) && { waivers: waivers.map(unexplained) }),
  };
}

function hiddenFile({ path, status, role }: ChangedFile): ChangedFile {
  return { path, status: status === "renamed" ? "added" : status, role, hunks: [], omitted: "hidden" };
}

export function withoutHidden(evidence: Evidence, hidden: Hidden | undefined): Evidence {
  if (!hidden) return evidence;
  const { isHidden } = hidden;
  const files = evidence.parts
    .flatMap((part) => [...part.files, ...part.testFiles])
    .filter(({ path }) => isHidden(path));
  const hashes = new Set(files.map(({ hash }) => hash));
  const testFiles = new Set(evidence.parts.flatMap((part) => part.testFiles.map(({ path }) => path)));
  const redactedFault = (fault: Fault): Fault => {
    if (isHidden(fault.file)) return { ...fault, message: `It failed outside its tests. ${HIDDEN_FAILURE}` };
    // An unhandled rejection belongs to no file, so any test may have worded it.
    if (fault.kind === "error" && !testFiles.has(fault.file)) return { ...fault, message: HIDDEN_UNPLACED };
    // Below its first line, a fault quotes the runner, which may quote a test. After a crash, that may be any test.
    const isQuoted = fault.kind === "run" || files.some(({ path }) => fault.message.includes(path));
    return isQuoted
      ? { ...fault, message: fault.message.replace(/\n.*/s, "\n(Not shown, as it may quote a hidden test.)") }
      : fault;
  };
  const redactedDiff = (diff: Diff): Diff => ({
    ...diff,
    files: diff.files.map((file) =>
      isHidden(file.path) || isHidden(file.from ?? file.path) ? hiddenFile(file) : file,
    ),
  });
  const redacted = (part: Part): Part =>
    sealPart({
      ...part,
      tests: part.tests.map((test) => redactedTest(test, isHidden)),
      testFiles: part.testFiles.map((each) =>
        isHidden(each.path) ? { ...each, waivers: each.waivers.map(unexplained) } : each,
      ),
      faults: part.faults.map(redactedFault),
      ...(part.verification?.diff && {
        verification: { ...part.verification, diff: redactedDiff(part.verification.diff) },
      }),
    });
  const sources = Object.entries(evidence.sources).filter(([hash]) => !hashes.has(hash));
  return evidenceOf(evidence.parts.map(redacted), Object.fromEntries(sources));
}

/** For what a command prints. The report's files keep the names, by which tests and findings are known again. */
export function withoutHiddenNames(analysis: Analysis, hidden: Hidden | undefined): Analysis {
  if (!hidden) return analysis;
  const { isHidden } = hidden;
  const { report, facts } = analysis;
  const unnamed = <Each extends { file: string; name?: string }>(all: Each[]): Each[] =>
    all.map((each) => (isHidden(each.file) && each.name !== undefined ? { ...each, name: HIDDEN_NAME } : each));
  const quoted = facts.tests
    .filter(({ file }) => isHidden(file))
    .flatMap(({ name }) => [`"${name}"`, JSON.stringify(name)]);
  const unquoted = (text: string): string => quoted.reduce((rest, name) => rest.replaceAll(name, HIDDEN_NAME), text);
  const findings = report.findings.map((each) =>
    isHidden(each.file) ? { ...each, test: each.test && HIDDEN_NAME, message: unquoted(each.message) } : each,
  );
  const change = report.change && { ...report.change, written: unnamed(report.change.written) };
  const ran = facts.testFiles.map(({ path }) => path).filter(isHidden);
  const censor = censorFor({ isHidden, files: [...hidden.files, ...ran] });
  const censored = (all: string[]): string[] => all.map((each) => censor(unquoted(each)));
  const sentences = { reasons: censored(report.reasons), notes: censored(report.notes) };
  return {
    ...analysis,
    report: { ...report, ...sentences, tests: unnamed(report.tests), findings, change },
    facts: { ...facts, tests: unnamed(facts.tests) },
  };
}
