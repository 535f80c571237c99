import { expect, test } from "vitest";
import { collectTests } from "../../../../support/in-process.ts";

test("assertions in a helper and a hook count for the test, each at its own place", async () => {
  const helper = { "test/checks.ts": "export function isFour(n) { expect(n).toBe(4); }" };
  const { evidence } = await collectTests(
    `import { isFour } from "./checks";
    afterEach(() => expect(seen).toEqual([]));
    test("it", () => { isFour(double(2)); isFour(4); });`,
    helper,
  );
  expect(evidence("it")).toMatchObject({
    line: 3,
    assertions: 3,
    checks: [
      { file: "test/checks.ts", line: 1, count: 2 },
      { file: "test/stock.test.ts", line: 2, count: 1 },
    ],
  });
});

test("each turn of a loop is counted", async () => {
  const { evidence } = await collectTests(`test("it", () => {
    for (let n = 0; n < 50; n++) { assert.equal(double(n), n + n); if (double(n) < 0) throw new Error("negative"); }
  });`);
  expect(evidence("it").checks).toMatchObject([{ count: 50, swallowed: false }, { count: 50 }]);
});

test("two tests of one name are told apart by their place", async () => {
  const { facts } = await collectTests('test("it", () => {});\ntest("it", () => {});');
  expect(facts.tests).toMatchObject([
    { repeat: 0, line: 1 },
    { repeat: 1, line: 2 },
  ]);
});

test("an assertion at the top of the file counts for no test", async () => {
  const { evidence } = await collectTests('expect(double(1)).toBe(2); test("it", () => {});');
  expect(evidence("it")).toMatchObject({ assertions: 0, contacts: [] });
});

test("a test that is declared in a source file has no count of assertions, rather than none", async () => {
  const { evidence, codes } = await collectTests('import { shared } from "../src/cases"; shared(double);', {
    "src/cases.ts":
      'export function shared(double) {\n  test("doubles", () => {\n    require("node:assert").equal(double(1), 2);\n  });\n}',
  });
  expect([evidence("doubles").assertions, codes("doubles")]).toEqual([null, []]);
});
