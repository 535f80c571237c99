// Our lines against @vitest/coverage-istanbul's on a real suite. docs/reference/collecting.md has the differences.
import { readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import libCoverage from "istanbul-lib-coverage";
import { afterAll, expect, test } from "vitest";
import { zodSuite } from "../../scripts/zod-suite.mjs";
import { execute, reportOf } from "../support/cli.ts";

const TESTS = [
  "classic/tests/object.test",

  "v3/tests/transformer.test",
];
const root = zodSuite();
afterAll(() => rmSync(root, { recursive: true }));

test("each line that we and istanbul judge differently is of a documented kind", async () => {
  const flags = ["--coverage.enabled", "--coverage.provider=istanbul", "--coverage.reporter=json"];
  const plain = await execute(
    process.execPath,
    [join(root, "../node_modules/vitest/vitest.mjs"), "run", ...flags, ...TESTS],
    { cwd: root },
  );
  expect(plain.status, plain.stderr).toBe(0);
  const theirs = libCoverage.createCoverageMap(
    JSON.parse(readFileSync(join(root, "coverage/coverage-final.json"), "utf8")),
  );
  const { report } = await reportOf(root, ["run", "--", ...TESTS]);

  let agreed = 0;
  const unexplained: string[] = [];
  for (const file of theirs.files().filter((each) => !each.includes("/tests/"))) {
    const path = relative(root, file);
    const text = readFileSync(file, "utf8").split("\n");
    const hits = theirs.fileCoverageFor(file).getLineCoverage();
    const { covered = [], missed = [] } = report.files.find((each) => each.path === path)?.lines ?? {};
    const heads = new Set(report.functions.filter((each) => each.file === path).map((each) => each.line));
    // A namespace's `export function` compiles to an assignment after it, which Vite may map to the closing brace.
    const exportEnds = new Set(
      report.functions
        .filter((each) => each.file === path && /^\s+export function /.test(text[each.line - 1]))
        .map((each) => each.endLine),
    );
    for (const line of new Set([...Object.keys(hits).map(Number), ...covered, ...missed])) {
      const ours = covered.includes(line) ? "covered" : missed.includes(line) ? "missed" : "none";
      const their = hits[line] === undefined ? "none" : hits[line] > 0 ? "covered" : "missed";
      const definesFunction = heads.has(line) && their === "covered";
      const isCompiled =
        ours === "none" &&
        (exportEnds.has(line) || /^\s*(export )?(enum|namespace) |^\s*\w+ = ["\d].*,$/.test(text[line - 1]));
      const isWholeFile = their === "none" && covered.length + missed.length === 1;
      const isWrapped =
        (ours === "none" && /=>?$/.test(text[line - 1])) || (their === "none" && /=>?$/.test(text[line - 2]));
      if (ours === their) agreed++;
      else if (!definesFunction && !isCompiled && !isWholeFile && !isWrapped)
        unexplained.push(`${path}:${line} ours ${ours}, theirs ${their}: ${text[line - 1].trim()}`);
    }
  }
  expect(unexplained).toEqual([]);
  expect(agreed).toBeGreaterThan(5000);
});
