import { expect, test } from "vitest";
import { collectTests } from "../../../../support/in-process.ts";

test("a test has entered what it, its hooks and its describe body ran, and nothing of its neighbour's", async () => {
  const { entered } = await collectTests(`
    describe("a", () => {
      isEven(1);
      beforeAll(() => check(1));
      beforeEach(() => reset());
      test("one", () => { double(1); });
      test("two", () => { fill([]); });
    });
    test("three", () => {});`);
  expect(entered("a > one")).toEqual(["double", "isEven", "check", "reset"]);
  expect(entered("a > two")).toEqual(["isEven", "fill", "check", "reset"]);
  expect(entered("three")).toEqual([]);
});

test("loading a module inside a test is not entering it", async () => {
  const late = { "src/late.ts": "export function rate() { return 2; } export const RATE = rate();" };
  const { entered, state } = await collectTests('test("loads", async () => { await import("../src/late"); });', late);
  expect(entered("loads")).toEqual([]);
  expect(state("rate")).toBe("measured");
});
