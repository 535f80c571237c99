import { expect, test } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import { proofline, reportOf } from "../support/cli.ts";
import { repository } from "../support/git.ts";
import { writeTree } from "../support/scratch.ts";

const CART =
  "export const RATE = 2;\nexport function total(a) {\n  return a * RATE;\n}\nexport const discount = (a) => a - 1;\n";
const [TOTAL, DISCOUNT, OLD] = [
  "ucases/src/cart/total_unit.js",
  "ucases/src/cart/discount_unit.js",
  "test/old.test.js",
];
const HEAD = 'import { expect, test } from "vitest";\n';
const owning = (name, gives) =>
  `${HEAD}import { ${name} } from "../../../src/cart.js";\ntest("works", () => {\n  expect(${name}(3)).toBe(${gives});\n});\n`;
const fake = (name) => `test("${name}", () => {\n  const sum = Math.max(1, 2);\n  expect(sum).toBe(2);\n});\n`;

test("one run answers who and affected, and strict then blocks on the new fake alone", async () => {
  const root = repository(
    {
      "package.json": '{"type":"module"}',
      "src/cart.js": CART,
      [TOTAL]: owning("total", 6),
      [DISCOUNT]: owning("discount", 2),
      [OLD]: HEAD + fake("old"),
    },
    installed("vitest@4"),
  );
  const ask = async (...args) => (await proofline(args, { cwd: root })).stdout;
  const affectedBy = (from, to) => {
    writeTree(root, { "src/cart.js": CART.replace(from, to) });
    return ask("affected", "--base", "HEAD");
  };
  expect(await ask("affected", "--base", "HEAD")).toBe(`${OLD}\n${DISCOUNT}\n${TOTAL}\n`);
  expect((await reportOf(root, ["run", "--runner", "vitest"])).status).toBe(0);
  expect(await ask("who", "src/cart.js:3")).toBe(`1 test ran src/cart.js:3 (total):\n  ${TOTAL}:3  works  (owner)\n`);
  expect(await affectedBy("RATE = 2", "RATE = 1 + 1")).toBe(`${DISCOUNT}\n${TOTAL}\n`);
  expect(await affectedBy("a - 1", "-1 + a")).toBe(`${DISCOUNT}\n`);

  writeTree(root, { [OLD]: HEAD + fake("new") + fake("old") });
  const { status, report } = await reportOf(root, [
    "run",
    "--runner",
    "vitest",
    "--changed",
    "HEAD",
    "--strict",
    "--base",
    "HEAD",
  ]);
  expect([status, report.findings]).toMatchObject([
    1,
    [
      { test: "new", level: "block" },
      { test: "old", level: "warn" },
    ],
  ]);
  expect(await ask("affected", "--base", "HEAD")).toBe(`${OLD}\n${DISCOUNT}\n`);
});
