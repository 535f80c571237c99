import { expect, test } from "vitest";
import { renderAnnotations } from "../../../../src/render/annotations.ts";
import { shop } from "../../../support/shop.ts";

const { report, facts } = shop();
const quiet = { ...report, tests: [], patch: undefined };

test("puts a failure on its failing line, and an uncovered change on its own", () => {
  const text = renderAnnotations(report, facts, "app");
  expect(text).toContain(
    "::error file=app/ucases/src/pay/charge/charge_unit.ts,line=4,title=Failed%3A adds the fee::expected 4230",
  );
  expect(text).toContain("::notice file=app/src/cart.ts,line=9,endLine=9,");
});

test("lets no name or message start a command of its own", () => {
  const findings = [
    { ...report.findings[0], file: "a,b.ts", line: 1, test: "x::y", message: "100%\r\n::stop-commands::z" },
  ];
  expect(renderAnnotations({ ...quiet, findings }, facts)).toBe(
    "::error file=a%2Cb.ts,line=1,title=zero-over-zero%3A x%3A%3Ay::100%25%0D%0A::stop-commands::z\n",
  );
});

test("says how many more there are than GitHub would show", () => {
  const lines = renderAnnotations({ ...quiet, findings: Array(25).fill(report.findings[0]) }, facts)
    .trim()
    .split("\n");
  expect(lines).toHaveLength(10);
  expect(lines[9]).toBe("::error title=Proofline::16 more are in the report.");
});
