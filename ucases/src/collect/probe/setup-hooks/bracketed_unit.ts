import { expect, test } from "vitest";
import { collectTests } from "../../../../support/in-process.ts";

const FAKE = 'test("fake", () => expect([1].length + Math.abs(1)).toBe(2));';
const setup = (text: string) => ({
  "test/setup.ts": `import { check, double, later, reset } from "../src/stock"; ${text}`,
});

test.each([
  "beforeEach(() => reset());",
  "beforeEach(reset);",
  "afterEach(async () => { await later(1); reset(); });",
  "beforeAll(() => { reset(); });",
])("a setup file's %s is entered by a test, and excuses it of nothing", async (hook) => {
  const { codes, entered } = await collectTests(FAKE, setup(hook));
  expect(codes("fake")).toEqual(["zero-over-zero"]);
  expect(entered("fake")).toContain("reset");
});

test("neither its assertions nor its calls that can throw are the test's checks", async () => {
  const hook = "afterEach(() => { check(1); expect(double(1)).toBe(2); });";
  const { codes } = await collectTests('test("silent", () => { double(1); });', setup(hook));
  expect(codes("silent")).toEqual(["no-assertion"]);
});

test("a result that such a hook leaves for the test is the product's", async () => {
  const hook = "beforeEach(() => { globalThis.keptFour = double(2); });";
  const { codes } = await collectTests('test("reads", () => expect(keptFour).toBe(4));', setup(hook));
  expect(codes("reads")).toEqual([]);
});

test("a hook that the test file brings in itself counts for its tests", async () => {
  const { codes } = await collectTests(`import "./setup"; ${FAKE}`, setup("beforeEach(() => reset());"));
  expect(codes("fake")).toEqual(["stand-in"]);
});

test("that such a hook entered the real function does not clear a copy of it", async () => {
  const copy = 'test("copy", () => { const check = (n) => double(n) > 0; expect(check(1)).toBe(true); });';
  expect((await collectTests(copy, setup("beforeEach(() => check(1));"))).codes("copy")).toEqual(["stand-in"]);
});
