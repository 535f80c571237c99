import { expect, test } from "vitest";
import { unpack } from "../../../../../src/model/int-set.ts";
import { outlineJavaScript } from "../../../../../src/source/javascript/outline.ts";

const linesOf = (...lines: string[]) => unpack(outlineJavaScript("a.ts", lines.join("\n")).lines);

test("a line that only defines a function is not coverable, and types are not either", () => {
  expect(linesOf("type A = 1;", "export const f = () => {", "  return 1;", "};", "const n = 2;")).toEqual([3, 5]);
});

test.each([
  [
    ["a();", "/* istanbul ignore next */", "function f() {", "  b();", "}", "c();"],
    [1, 6],
  ],
  [["/* c8 ignore next 2 */", "a();", "b();", "c();"], [4]],
  [["a(); // c8 ignore next", "b();"], [2]],
  [["/* v8 ignore start -- @preserve */", "a();", "/* v8 ignore stop */", "b();"], [4]],
  [
    ["/* istanbul ignore if */", "if (a)", "  b();", "else", "  c();"],
    [2, 5],
  ],
  [
    ["/* v8 ignore else */", "if (a)", "  b();", "else", "  c();"],
    [2, 3],
  ],
  [["/* node:coverage disable */", "a();", "/* node:coverage enable */", "b();"], [4]],
  [["/* istanbul ignore file */", "a();"], []],
  [["if (import.meta.vitest) {", "  a();", "}", "b();"], [4]],
])("%j leaves lines %j", (lines, coverable) => {
  expect(linesOf(...lines)).toEqual(coverable);
});

test("an ignored function is not listed", () => {
  const { functions } = outlineJavaScript(
    "a.js",
    "// c8 ignore next\nexport function a() {}\nclass B {\n  /* istanbul ignore next */\n  c() {}\n  d() {}\n}",
  );
  expect(functions.map((each) => each.name)).toEqual(["B.d"]);
});

test("a BOM, CRLF and a hashbang change neither lines nor the hash", () => {
  const text = "#!/usr/bin/env node\nconst é = '😀';\nif (é) go();\nreturn;\n";
  expect(outlineJavaScript("a.js", `\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(outlineJavaScript("a.js", text));
});

test("a syntax error is thrown with its line", () => {
  expect(() => outlineJavaScript("a.ts", "a();\nlet (;")).toThrow(expect.objectContaining({ line: 2 }));
});
