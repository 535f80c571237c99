import { expect, test } from "vitest";
import { renderSarif } from "../../../../src/render/sarif.ts";
import { shop } from "../../../support/shop.ts";

const { report } = shop();
const runOf = (sarif: string) => JSON.parse(sarif).runs[0];

test("gives each finding its rule, level, place and lasting id", () => {
  const { results, tool } = runOf(renderSarif(report, "packages/shop"));
  expect(results.map(({ level }) => level)).toEqual(["error", "error", "warning", "warning"]);
  expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual(
    report.findings.map(({ code }) => code),
  );
  expect(results[0].locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: "packages/shop/ucases/src/cart/total_unit.ts" },
    region: { startLine: 11 },
  });
  expect(Object.values(results[0].partialFingerprints)).toEqual([report.findings[0].id]);
});

test("keeps a path a URI, and a name free of links and placeholders", () => {
  const findings = [{ ...report.findings[0], file: "a b/c#d.ts", test: "[x](y) {0}", message: "m" }];
  const [result] = runOf(renderSarif({ ...report, findings })).results;
  expect(result.locations[0].physicalLocation.artifactLocation.uri).toBe("a%20b/c%23d.ts");
  expect(result.message.text).toBe("\\[x\\](y) {{0}}: m");
});

test("does not let an incomplete run read as a clean one", () => {
  const findings = [{ ...report.findings[2], file: ".", message: "Shard 2/2 is missing." }];
  const { results, invocations } = runOf(renderSarif({ ...report, verdict: "INCONCLUSIVE", findings }));
  expect(results).toEqual([]);
  expect(invocations).toMatchObject([
    { executionSuccessful: false, toolExecutionNotifications: [{ message: { text: "Shard 2/2 is missing." } }] },
  ]);
});
