import assert from "node:assert";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testErrorOf } from "../../../../src/collect/test-error.ts";
import { scratch } from "../../../support/scratch.ts";

test("keeps the project's own frames, without the machine's path or colours", () => {
  const stack = [
    "TypeError: no",
    "    at f (/my app/node_modules/x/a.js:1:1)",
    "    at total (file:///my%20app/src/(a).ts:4:2)",
    "    at node:internal/x:1:1",
  ];
  expect(
    testErrorOf("/my app", { name: "TypeError", message: "\x1b[31mno /my app/b\x1b[0m", stack: stack.join("\n") }),
  ).toEqual({
    message: "TypeError: no b",
    stack: "    at total (src/(a).ts:4:2)",
    at: { file: "src/(a).ts", line: 4 },
  });
});

test("takes anything that can be thrown", () => {
  expect([testErrorOf("/app", "text"), testErrorOf("/app", undefined)]).toEqual([
    { message: "text" },
    { message: "undefined" },
  ]);
});

const sides = (thrown: unknown) => {
  const { expected, actual } = testErrorOf("/app", thrown);
  return [expected, actual];
};
const failed = (operator: string, expected: unknown, actual: unknown) =>
  new assert.AssertionError({ operator, expected, actual });

test("keeps the values that Node's assert or Chai compared, and tells a text from a number", () => {
  expect(sides(failed("strictEqual", 2, "2"))).toEqual(["2", "'2'"]);
  expect(sides({ showDiff: true, expected: [1], actual: null })).toEqual(["[\n  1\n]", "null"]);
});

test("gives no expected value where none was hoped for", () => {
  expect(sides(failed("notEqual", 2, "2"))).toEqual([undefined, undefined]);
  expect(sides({ showDiff: false, expected: 3, actual: 2 })).toEqual([undefined, undefined]);
});

test("keeps the difference of two long values, though it comes last", () => {
  const [expected, actual] = sides({ expected: `${"same\n".repeat(5000)}one`, actual: `${"same\n".repeat(5000)}two` });
  expect(expected).toMatch(/^…\n(same\n)+one$/);
  expect(actual).toMatch(/^…\n(same\n)+two$/);
  expect(actual?.length).toBeLessThan(4000);
});

const MISQUOTED = "The expression evaluated to a falsy value:\n\n  isNaN(sum)\n";

test.for([
  ["assert.ok(!isNaN(sum));", MISQUOTED, "a.js", "A value was falsy in: assert.ok(!isNaN(sum));"],
  ["check(sum);", MISQUOTED, "node_modules/check/a.js", MISQUOTED],
  ["eq(bytes.parze(1));", "__plt(...).parze is not a function", "a.js", "bytes.parze is not a function"],
  ["a.go(b.go());", "__plt(...).go is not a function", "a.js", "(intermediate value).go is not a function"],
  ["make().cart.go();", "__plt(...).go is not a function", "a.js", "(intermediate value).go is not a function"],
  ["[a] = f();", "__plt is not iterable", "a.js", "(intermediate value) is not iterable"],
  ["(a || b)();", "(a || (__pl(...) , b)) is not a function", "a.js", "(a || (b)) is not a function"],
  ["new Cart();", "__plt(...) is not a constructor", "a.js", "(intermediate value) is not a constructor"],
  [
    "const [a] = f();",
    "__plt is not a function or its return value is not iterable",
    "a.js",
    "(intermediate value) is not iterable",
  ],
] as const)("a failure in %j quotes neither the wrong code nor ours", ([line, message, caller, told]) => {
  const root = scratch({ "a.js": `\n  ${line}\n` });
  const stack = [caller, "a.js"].map((file) => `    at f (${join(root, file)}:2:30)`).join("\n");
  // As Mocha's reporters leave it.
  expect(testErrorOf(root, { message, stack, expected: "true", actual: "false" }).message).toBe(told);
});
