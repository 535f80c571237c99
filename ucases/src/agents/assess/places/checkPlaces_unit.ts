import { join } from "node:path";
import { expect, test } from "vitest";
import { checkPlaces } from "../../../../../src/agents/assess/places.ts";
import type { Report } from "../../../../../src/model/report.ts";
import { scratch } from "../../../../support/scratch.ts";

const report = {
  functions: [],
  tests: [{ file: "cart.test.js", name: "Cart > adds", entered: [] }],
} as unknown as Report;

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
    { status: "missing", note: "the function is on lines 2 to 4" },
  ],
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
    "shop/cart.test.js": "",
    "shop/cart.xyz": "add",
  });
  expect(await checkPlaces(join(folder, "shop"), [{ ...place, why: "So." }], report)).toEqual([expected]);
});
