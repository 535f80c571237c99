// Stands in for a model. It is outside the project, so that no builder finds the tests here.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

const prompt = readFileSync(0, "utf8");

const DESIGN = `Two pure functions, each in a module of its own. Both work on whole cents, so no sum is ever a fraction.

- \`src/tip.js\` exports \`withTip(cents, percent)\`, which gives the total.
- \`src/split.js\` exports \`split(cents, people)\`, which gives an array. The first people pay the odd cents.

## Steps

- STEP: Add the tip (R1)
- STEP: Split the bill (R2, R3)
`;

const TESTS = `import assert from "node:assert/strict";
import { test } from "node:test";
import { split } from "../src/split.js";
import { withTip } from "../src/tip.js";

test("R1 a tip is rounded to a whole cent", () => {
  assert.equal(withTip(1999, 15), 2299);
});

test("R2 the first people pay the odd cents", () => {
  assert.deepEqual(split(1001, 3), [334, 334, 333]);
});

test("R3 a bill for nobody is refused", () => {
  assert.throws(() => split(500, 0), RangeError);
});
`;

const stub = (name) => `export function ${name}() {\n  throw new Error("not built");\n}\n`;

if (prompt.startsWith("Task: audit")) {
  const isAnswered = prompt.includes("a person's answer");
  console.log(isAnswered ? "NO QUESTIONS" : "QUESTION: Who pays the odd cents when a bill does not split evenly?");
} else if (prompt.startsWith("Task: design")) {
  mkdirSync("src", { recursive: true });
  writeFileSync("src/tip.js", stub("withTip"));
  writeFileSync("src/split.js", stub("split"));
  writeFileSync("proofline-design.md", DESIGN);
} else {
  mkdirSync("test", { recursive: true });
  writeFileSync("test/acceptance.test.js", TESTS);
}
