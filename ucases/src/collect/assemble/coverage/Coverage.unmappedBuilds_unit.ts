import { expect, test } from "vitest";
import { collectInProcess } from "../../../../support/in-process.ts";

const ADD = "export function add(a, b) { return a + b; }";

test("a build with no source map is named, and only a test that does not use it is accused", async () => {
  const { facts, codes, evidence } = await collectInProcess({
    "src/sum.ts": ADD,
    "built/sum.js": ADD,
    "tools/other.js": "export const one = () => 1;",
    "test/sum.test.ts": `import { add } from "../built/sum.js"; import { one } from "../tools/other.js";
      test("calls", () => expect(add(one(), 2)).toBe(3));
      test("hands on", () => expect([1, 2].reduce(add)).toBe(3));
      test("fakes", () => expect(Math.max(1, 2)).toBe(2));`,
  });
  expect(["calls", "hands on", "fakes"].map((name) => codes(name))).toEqual([[], [], ["zero-over-zero"]]);
  expect(evidence("calls")?.contacts).toEqual(["ignored-code"]);
  expect(facts.notes).toEqual([expect.stringContaining("What ran in built/sum.js is not counted")]);
});
