import { expect, test } from "vitest";
import { headlineOf } from "../../../../src/render/wording.ts";

test.each([
  [
    "node:internal/modules/cjs/loader:1210\n  throw err;\n  ^\n\nError: Cannot find module 'x'\n    at y",
    "Error: Cannot find module 'x'",
  ],
  ["AssertionError: /app/a.js:3\n  boom();\n\nTypeError: no boom", "TypeError: no boom"],
  ["expected 1 to be 2\nError: of something else", "expected 1 to be 2"],
  ["src/a.js:3\nno more is said", "src/a.js:3"],
])("gives the line of %j that says what went wrong", (message, line) => {
  expect(headlineOf(message)).toBe(line);
});
