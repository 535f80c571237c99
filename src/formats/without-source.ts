// Evidence that may be shown to someone who must see neither the code nor what it computed. No verdict changes.
import { withSignsOnly } from "../model/diff.ts";
import type { Evidence, Fault, Part } from "../model/evidence.ts";
import type { Report } from "../model/report.ts";
import { evidenceOf, sealPart } from "../model/union.ts";
import type { Verification } from "../model/verification.ts";

const LEFT_OUT = "The cause is left out of this report.";
const FAULTS: Record<Fault["kind"], string> = {
  error: "It failed outside any test.",
  "test-file": "It could not be loaded, or did not run to its end.",
  source: "It could not be measured.",
  run: "The run did not finish.",
  input: "It gave no data.",
};

/** What a program printed follows on later lines, with a lead-in such as "Its last words:". */
function firstLine(text: string): string {
  return text.replace(/( [A-Z][a-z ]*:)?\n.*/s, "");
}

/** Proofline's own words on an input or on the whole run stay, without what they quote. Any other may be a test's. */
function messageWithoutValues({ kind, file, message }: Fault): string {
  if (kind === "input" && message.startsWith(`${file} cannot be read: `))
    return firstLine(message).replace(/".*"/, '"…"');
  if (kind !== "run" || file !== ".") return `${FAULTS[kind]} ${LEFT_OUT}`;
  const lead = firstLine(message).replace(/: .*/, ".");
  return lead === message ? message : `${lead} ${LEFT_OUT}`;
}

function verificationWithoutValues({ change, missing, ...verification }: Verification): Verification {
  return {
    ...verification,
    missing: missing.map(firstLine),
    change: change && {
      ...change,
      written: change.written.map(({ failure, ...test }) => test),
      broken: change.broken.map(({ failure, ...test }) => test),
      notMutated: change.notMutated && firstLine(change.notMutated),
    },
  };
}

function partWithoutValues(part: Part): Part {
  const { tests, faults, notes, mutation, verification } = part;
  return {
    ...part,
    tests: tests.map((test) => (test.error ? { ...test, error: { message: "", at: test.error.at } } : test)),
    faults: faults.map((fault) => ({ ...fault, message: messageWithoutValues(fault) })),
    notes: notes.map(firstLine),
    mutation: mutation && { ...mutation, mutants: mutation.mutants.map(({ cause, ...mutant }) => mutant) },
    verification: verification && verificationWithoutValues(verification),
  };
}

function partWithoutSource(part: Part): Part {
  const { tests, mutation, verification } = part;
  return {
    ...part,
    tests: tests.map((test) => ({ ...test, checks: test.checks.map(({ text, ...check }) => check) })),
    mutation: mutation && {
      ...mutation,
      mutants: mutation.mutants.map(({ original, replacement, advice, ...mutant }) => mutant),
    },
    verification: verification && {
      ...verification,
      softenings: verification.softenings.map(({ before, after, ...softening }) => softening),
      diff: verification.diff && withSignsOnly(verification.diff),
    },
  };
}

/** Without the message, stack, and expected and actual value of any failure. Where it happened stays. */
export function withoutValues({ parts, sources }: Evidence): Evidence {
  return evidenceOf(parts.map(partWithoutValues).map(sealPart), sources);
}

/** Also without source text, even where assertions and mutants quote it. Paths, names and hashes stay. */
export function withoutSource({ parts }: Evidence): Evidence {
  return evidenceOf(parts.map(partWithoutValues).map(partWithoutSource).map(sealPart));
}

/** A report shows the findings that its baseline had and it has not, and their messages may quote anything. */
export function baselineWithoutSource(baseline: Report): Report {
  const message = "Its message is left out of this report.";
  return { ...baseline, findings: baseline.findings.map((finding) => ({ ...finding, message })) };
}
