import { expect, test } from "vitest";
import { testErrorOf } from "../../../../src/collect/test-error.ts";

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
