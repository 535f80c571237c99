import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readReport } from "../../../../src/cli/report-file.ts";
import { reportFrom, TOTAL } from "../../../support/facts.ts";
import { scratch } from "../../../support/scratch.ts";

test("reads a report by its path or its folder", () => {
  const report = reportFrom({ tests: [{ file: TOTAL }] });
  const folder = scratch({ "report.json": JSON.stringify(report) });
  expect([readReport(folder), readReport(join(folder, "report.json"))]).toEqual([report, report]);
});

test.each([
  ["<html>404</html>", "is not JSON"],
  ['{"total":{}}', "is not a report"],
  ['{"formatVersion":2}', "newer Proofline"],
  [gzipSync("{}"), "is gzipped"],
])("names the file and the cause of a wrong one (%#)", (content, cause) => {
  expect(() => readReport(scratch({ "report.json": content }))).toThrow(new RegExp(`report.json.* ${cause}`));
});
