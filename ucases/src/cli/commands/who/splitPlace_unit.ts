import { expect, test } from "vitest";
import { splitPlace } from "../../../../../src/cli/commands/who.ts";

test.each([
  ["src/cart.ts:42:7", "src/cart.ts", "42"],
  ["src/cart.ts:Cart.total", "src/cart.ts", "Cart.total"],
  ["bin/m:3", "bin/m", "3"],
  ["bin/m:3:9", "bin/m", "3"],
  ["bin/m#main", "bin/m", "main"],
  ["bin/m", "bin/m", undefined],
  ["src/a#b/cart.ts", "src/a#b/cart.ts", undefined],
])("%s is a place in %s", (place, file, within) => {
  expect(splitPlace(process.cwd(), place)).toEqual({ file, within });
});
