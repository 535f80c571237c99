import { win32 } from "node:path";
import { expect, test } from "vitest";
import { countFitting } from "../../../../src/collect/own-plan.ts";

const ROOT = String.raw`C:\Users\a b\shop`;
const files = Array.from({ length: 2000 }, (_, at) => `test/part/file${at}.test.js`);

test("on Windows, takes as many files as leave a command line under 32,000 characters with its flags", () => {
  const line = files.slice(0, countFitting(ROOT, files, "win32")).map((file) => `"${win32.join(ROOT, file)}"`);
  expect(line.join(" ").length).toBeGreaterThan(20_000);
  expect(line.join(" ").length).toBeLessThan(25_000);
});

test("elsewhere, takes thousands at once", () => {
  expect(countFitting("/shop", files, "linux")).toBe(2000);
});
