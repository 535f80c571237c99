import { expect, test } from "vitest";
import { collectOne } from "../../../../support/in-process.ts";

test.each([
  "expect(double(1)).toBeDefined(); expect(double(2)).not.toBeNull();",
  "expect(double(1)).toBeTruthy();",
  'assert.ok(new Shelf({}), "made");',
  "const shelf = new Shelf({}); expect(shelf).toBeInstanceOf(Shelf); expect(shelf).toHaveProperty('store');",
  'expect(typeof double(1)).toBe("number"); expect(Array.isArray(seen)).toBe(true);',
  "await expect(later(1)).resolves.toEqual(expect.any(Number));",
])("weak: %s", async (body) => {
  expect((await collectOne(body)).codes).toEqual(["weak-assertion"]);
});

test.each([
  "expect(isEven(2)).toBeTruthy();",
  'assert.ok(isEven(2), "even");',
  "expect(check(1)).toBeUndefined();",
  "expect(double(1)).toBeDefined(); expect(double(1)).toBe(2);",
  "expect([double(1)].find((n) => n === 2)).toBeDefined();",
  "let caught; try { check(-1); } catch (error) { caught = error; } expect(caught).toBeDefined();",
  "await expect(later(-1)).rejects.toBeDefined();",
  'double(1); expect(new OutOfStock("x")).toBeInstanceOf(Error);',
])("not weak: %s", async (body) => {
  expect((await collectOne(body)).codes).toEqual([]);
});
