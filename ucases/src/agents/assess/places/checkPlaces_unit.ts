import { join } from "node:path";
import { expect, test } from "vitest";
import { checkPlaces } from "../../../../../src/agents/assess/places.ts";
import type { Report } from "../../../../../src/model/report.ts";
import { scratch } from "../../../../support/scratch.ts";

const report = {
  functions: [],
  tests: [{ file: "cart.test.js", name: "Cart > adds", entered: [] }],
} as unknown as Report;

const elsewhere = {
  reproduction: { file: "bug.test.js", text: 'test("gives null", () => {});' },
  isHidden: (path: string) => path === "secret.test.js",
};

test.for([
  [
    { file: "./cart.js", function: "add" },
    { status: "found", function: "Cart.add" },
  ],
  [
    { file: "cart.js", line: 3 },
    { status: "found", function: "Cart.add" },
  ],
  [
    { file: "cart.js", function: "add", line: 5 },
    { status: "missing", note: "the function is on lines 2 to 4", function: "Cart.add" },
  ],
  [
    { file: "bytes.js", function: "bytes.parse" },
    { status: "found", function: "parse" },
  ],
  [
    { file: "cart.js", function: "Cart.prototype.add()" },
    { status: "found", function: "Cart.add" },
  ],
  [
    { file: "bytes.js", function: "Unit.parse" },
    { status: "missing", note: "the file has no such function" },
  ],
  [
    { file: "bug.test.js", test: "gives null" },
    { status: "new", note: "it is the agent's own test" },
  ],
  [
    { file: "bug.test.js", test: "gives 0" },
    { status: "missing", note: "the project has no such file" },
  ],
  [
    { file: "cors.js", function: "allow", line: 3 },
    { status: "found", function: "(anonymous)" },
  ],
  [
    { file: "cors.js", function: "deny" },
    { status: "missing", note: "the file has no such function" },
  ],
  [{ file: "secret.test.js" }, { status: "not-checked", note: "the lock hides this path" }],
  [
    { file: "cart.js", line: 6 },
    { status: "missing", note: "the file has 5 lines" },
  ],
  [{ file: "../outside.js" }, { status: "missing", note: "the project has no such file" }],
  [{ file: "cart.test.js", test: "adds" }, { status: "found" }],
  [
    { file: "cart.test.js", test: "add" },
    { status: "missing", note: "the file has no such test" },
  ],
  [
    { file: "cart.js", test: "adds" },
    { status: "not-checked", note: "no test of the file ran" },
  ],
  [
    { file: "cart.xyz", function: "add" },
    { status: "not-checked", note: "its functions cannot be read" },
  ],
] as const)("the place %j is told as it is", async ([place, expected]) => {
  const folder = scratch({
    "outside.js": "",
    "shop/cart.js": "export class Cart {\n  add(item) {\n    return item;\n  }\n}\n",
    "shop/bytes.js": "function parse() {}\nclass Unit {\n  name() {}\n}\n",
    "shop/cors.js": "(function () {\n  function allow() {\n    deny();\n  }\n})();\n",
    "shop/cart.test.js": "",
    "shop/cart.xyz": "add",
  });
  expect(await checkPlaces(join(folder, "shop"), [{ ...place, why: "So." }], report, elsewhere)).toEqual([expected]);
});
