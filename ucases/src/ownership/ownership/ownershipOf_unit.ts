import { expect, test } from "vitest";
import { DEFAULT_RULES } from "../../../../src/model/default-rules.ts";
import { ownershipOf } from "../../../../src/ownership/ownership.ts";
import { CART, source, TOTAL } from "../../../support/facts.ts";

function ownedBy(testPath, files, conventions = DEFAULT_RULES.conventions) {
  const { ownersOfFunction } = ownershipOf(files, [testPath], conventions);
  const all = files.flatMap(({ path, functions }) => functions.map(({ name }) => `${path}#${name}`));
  return all.filter((_, index) => ownersOfFunction[index].includes(testPath));
}
const each = (...paths) => paths.map((path) => source(path, ["total"]));

test("of several files with one target, takes those in the test's own language that have the function", () => {
  expect(ownedBy(TOTAL, [...each("src/cart.py", "src/cart.tsx"), source("src/cart.ts", ["other"])])).toEqual([
    "src/cart.tsx#total",
  ]);
  expect(ownedBy("ucases/src/cart/total_unit.py", each("src/cart.c"))).toEqual(["src/cart.c#total"]);
});

test("keeps a package's ucases to its own package, and a folder apart from its index", () => {
  expect(ownedBy(`a/${TOTAL}`, each("a/src/cart.ts", "b/src/cart.ts", "src/cart.ts"))).toEqual(["a/src/cart.ts#total"]);
  expect(ownedBy(TOTAL, each("src/cart/index.ts"))).toEqual([]);
});

test("matches a tool's or Lua's spelling of a name where only one fits, and the source's exactly", () => {
  const tool = (...names) => [source("a.cpp", names, { functionsFrom: "input" })];
  expect(ownedBy("ucases/a/Cart.add_unit.cpp", tool("shop::Cart::add(int)", "shop::Box::add(int)"))).toEqual([
    "a.cpp#shop::Cart::add(int)",
  ]);
  expect(ownedBy("ucases/a/add_unit.cpp", tool("Cart::add", "Box::add"))).toEqual([]);
  expect(ownedBy("ucases/a/M.total_unit.lua", each("a.lua"))).toEqual(["a.lua#total"]);
  expect(ownedBy("ucases/a/add_unit.ts", [source("a.ts", ["Cart.add"])])).toEqual([]);
});

test.each([
  ["src/cart.test.ts", "src/cart.ts"],
  ["src/cart.spec.js", "src/cart.tsx"],
  ["src/__tests__/cart.ts", "src/cart.ts"],
  ["src/shop/__tests__/cart.test.ts", "src/shop/cart.ts"],
  ["test/shop/cart.test.ts", "src/shop/cart.ts"],
  ["test/src/cart.test.ts", "src/cart.ts"],
  ["pkg/tests/unit/cart.test.js", "pkg/lib/cart.js"],
  ["test/cart.test.ts", "src/cart/index.ts"],
  ["cart/cart_test.go", "cart/cart.go"],
  ["tests/shop/test_cart.py", "shop/cart.py"],
  ["src/test/java/shop/CartTest.java", "src/main/java/shop/Cart.java"],
])("%s is the file-level owner of %s", (testPath, path) => {
  expect(ownedBy(testPath, each(path, "other/cart.ts"))).toEqual([`${path}#total`]);
});

test("gives no file-level owner across packages or languages, or when that is turned off", () => {
  expect(ownedBy("a/test/cart.test.ts", each("b/src/cart.ts", "src/cart.ts", "a/src/cart.py"))).toEqual([]);
  expect(ownedBy("src/cart.test.ts", [CART], { ...DEFAULT_RULES.conventions, fileLevel: false })).toEqual([]);
});

test("gives a Python test the only source of its name in its own project", () => {
  expect(ownedBy("tests/test_cart.py", each("shop/cart.py", "web/cart.ts"))).toEqual(["shop/cart.py#total"]);
  expect(ownedBy("a/tests/unit/cart_test.py", each("a/src/shop/cart.py", "b/shop/cart.py"))).toEqual([
    "a/src/shop/cart.py#total",
  ]);
  expect(ownedBy("tests/test_cart.py", each("shop/cart.py", "admin/cart.py"))).toEqual([]);
  expect(ownedBy("a/tests/test_cart.py", each("b/shop/cart.py"))).toEqual([]);
  expect(ownedBy("tests/cart.py", each("shop/cart.py"))).toEqual([]);
});
