import { expect, test } from "vitest";
import { adviceFor } from "../../../../../src/mutate/results/advice.ts";
import { mutantsOf } from "../../../../support/mutants.ts";

test.each([
  ["fallback", "return item.count ?? 1", "Call `f` with `item.count` missing"],
  ["boundary", "return total >= 100", "where `total === 100`"],
  ["remove-write", "this.items = []", "read back what it wrote to `this.items`"],
  ["remove-case", 'switch (kind) { case "gift": g() }', 'where `kind === "gift"`'],
  ["force-condition", "if (price < 0) throw e", "where `price < 0` is false, and assert whether it throws"],
  ["regex-anchor", "return /^a$/.test(b)", "junk before it"],
])("the advice on %s names the input to try", async (operator, body, expected) => {
  const mutants = await mutantsOf(`function f() { ${body} }`);
  expect(mutants.filter((each) => each.operator === operator).map(adviceFor)[0]).toContain(expected);
});

test("advice is one short line, however long the code", async () => {
  const lines = (await mutantsOf(`function f() { if (${"a &&\n".repeat(40)} b) g(\`\n\`) }`)).map(adviceFor);
  expect(lines.length).toBeGreaterThan(40);
  expect(lines.filter((line) => line.includes("\n") || line.length > 220)).toEqual([]);
});
