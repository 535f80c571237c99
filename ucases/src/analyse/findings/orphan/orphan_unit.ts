import { expect, test } from "vitest";
import { orphan } from "../../../../../src/analyse/findings/orphan.ts";
import { context, DISCOUNT, listed, source, TOTAL } from "../../../../support/facts.ts";

const files = [
  source("src/cart.ts", ["total", "Cart.add"]),
  source("src/money/index.ts", ["parse"]),
  source("packages/a/src/tax.ts", ["rate"]),
];
const of = (path, extra = {}) => ({ files, testFiles: [{ path, selected: false }], ...extra });

test.each([
  ["ucases/src/cart/totl_unit.ts", "ucases/src/cart/total_unit.ts"],
  ["ucases/src/cart/Total_unit.ts", "ucases/src/cart/total_unit.ts"],
  ["ucases/src/cart/add_unit.ts", "ucases/src/cart/Cart.add_unit.ts"],
  ["ucases/src/crat/total_unit.ts", "ucases/src/cart/total_unit.ts"],
  ["ucases/src/crat/totl_unit.ts", "ucases/src/cart/total_unit.ts"],
  ["ucases/cart/total_unit.ts", "ucases/src/cart/total_unit.ts"],
  ["ucases/total_unit.ts", "ucases/src/cart/total_unit.ts"],
  ["ucases/src/cart.ts/total_unit.ts", "ucases/src/cart/total_unit.ts"],
  ["ucases/src/cart/parse_unit.ts", "ucases/src/money/index/parse_unit.ts"],
  ["ucases/src/money/parse_unit.ts", "ucases/src/money/index/parse_unit.ts"],
  ["packages/a/ucases/src/tax/rates_unit.tsx", "packages/a/ucases/src/tax/rate_unit.tsx"],
])("suggests a move from %s to %s", (path, moved) => {
  expect(orphan(context(of(path)))).toMatchObject([
    { file: path, message: expect.stringContaining(`move its tests to ${moved},`) },
  ]);
});

test("is silent where the function exists, or is only left out", () => {
  expect(orphan(context(of(TOTAL)))).toEqual([]);
  expect(orphan(context({ files, testFiles: [{ path: DISCOUNT, targetIgnored: true }] }))).toEqual([]);
});

test("takes neither a coverage file's list nor an unparsed source as proof of absence", () => {
  const input = { origin: "input", files: [listed("src/cart.ts", [1], [])] };
  expect(orphan(context(of(DISCOUNT, input)))).toEqual([]);
  expect(orphan(context(of("ucases/src/other/f_unit.ts", input)))).toEqual([]);
  expect(orphan(context(of(DISCOUNT, { faults: [{ kind: "source", file: "src/cart.ts", message: "" }] })))).toEqual([]);
});

test("leaves another shard's files to that shard", () => {
  expect(orphan(context(of(DISCOUNT), { loneShard: true }))).toEqual([]);
});
