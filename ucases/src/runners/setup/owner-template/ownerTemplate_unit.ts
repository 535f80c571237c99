import { expect, test } from "vitest";
import { setup as node } from "../../../../../src/runners/node/setup.ts";
import { ownerTemplate } from "../../../../../src/runners/setup/owner-template.ts";
import { setup as vitest } from "../../../../../src/runners/vitest/setup.ts";
import { TOTAL } from "../../../../support/facts.ts";

const starting = { style: vitest.ownerFile, sourcePath: "src/cart.ts", ownerPath: TOTAL, commonJs: false };

test.each([
  ["export const total = () => 1", "total", 'import { total } from "../../../src/cart.js";'],
  ["export class Cart { add() {} }", "Cart.add", "import { Cart } from"],
  ["export default function total() {}", "total", "import total from"],
  ["export default () => 1", "default", "import subject from"],
  ["function total() {} export { total as sum }", "total", "import { sum } from"],
  ["function total() {}", "total", "// total is not exported"],
])("for `%s`, reaches %s", (sourceText, name, line) => {
  expect(ownerTemplate({ ...starting, sourceText, name })).toContain(line);
});

test("requires a CommonJS source for node:test", () => {
  const text = ownerTemplate({
    ...starting,
    style: node.ownerFile,
    commonJs: true,
    sourcePath: "src/cart.js",
    sourceText: "exports.total = () => 1",
    name: "total",
  });
  expect(text).toMatch(
    /require\("node:test"\);\nconst { total } = require\("..\/..\/..\/src\/cart.js"\);\n\ntest.todo\(/,
  );
});
