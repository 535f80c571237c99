import { expect, test } from "vitest";
import { DEFAULT_RULES } from "../../../../src/model/default-rules.ts";
import { ownerOf } from "../../../../src/ownership/owner-path.ts";

test.each([
  ["ucases/src/cart/total_unit.ts", "src/cart", "total"],
  ["ucases/src/cart/Cart.add_unit.tsx", "src/cart", "Cart.add"],
  ["ucases/src/user.service/default_unit.mjs", "src/user.service", "default"],
  ["ucases/cart/to_unit_unit.py", "cart", "to_unit"],
  ["packages/a/ucases/src/index/main_unit.ts", "packages/a/src/index", "main"],
  ["ucases/samples/app/ucases/src/a/f_unit.ts", "ucases/samples/app/src/a", "f"],
  ["ucases/src/ucases/f_unit.ts", "src/ucases", "f"],
  ["ucases/total_unit.ts", "", "total"],
])("%s is for %s#%s", (path, target, name) => {
  expect(ownerOf(path, DEFAULT_RULES.conventions)).toMatchObject({ target, name });
});

test.each([
  "ucases/src/cart/__snapshots__/total_unit.ts.snap",
  "ucases/src/cart/total_unit.json",
  "ucases/src/cart/total_unit.d.ts",
  "ucases/src/cart/total_unit.ts~",
  "ucases/src/cart/total_unit",
  "ucases/src/cart/_unit.ts",
  "ucases/src/cart/flow_e2e.ts",
  "myucases/src/cart/total_unit.ts",
  "src/cart/total_unit.ts",
])("%s owns nothing", (path) => {
  expect(ownerOf(path, DEFAULT_RULES.conventions)).toBeUndefined();
});

test("follows other conventions", () => {
  expect(ownerOf("test/own/src/a/f.spec.ts", { folder: "test/own", suffix: ".spec", fileLevel: true })).toEqual({
    home: "",
    target: "src/a",
    name: "f",
  });
});
