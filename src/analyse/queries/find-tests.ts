import type { TestReport } from "../../model/report.ts";

/** The tests that start on the line, or else those that start nearest above it, as the line is then inside them. */
function testsAt(inFile: readonly TestReport[], line: number): TestReport[] {
  const start = inFile.reduce(
    (best, test) => ((test.line ?? Infinity) <= line ? Math.max(best, test.line ?? 0) : best),
    0,
  );
  return inFile.filter((test) => test.line === start);
}

/** A whole name outranks a part of one. */
function testsNamed(tests: readonly TestReport[], name: string): TestReport[] {
  const exact = tests.filter(
    (test) => test.name === name || (test.repeat && `${test.name} #${test.repeat + 1}` === name),
  );
  return exact.length > 0 ? exact : tests.filter((test) => test.name.toLowerCase().includes(name.toLowerCase()));
}

/** The tests that a person means by any of a file, a line in it, and a name or a part of one. */
export function findTests(
  all: readonly TestReport[],
  { file, line, name }: { file?: string; line?: number; name?: string },
): TestReport[] {
  const inFile = all.filter((test) => file === undefined || test.file === file);
  const there = line === undefined ? inFile : testsAt(inFile, line);
  return name === undefined ? there : testsNamed(there, name);
}
