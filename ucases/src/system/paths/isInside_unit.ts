import { win32 } from "node:path";
import { expect, test } from "vitest";
import { isInside } from "../../../../src/system/paths.ts";

test.each([
  [String.raw`C:\shop`, true],
  [String.raw`c:\Shop\src\..cart`, true],
  [String.raw`C:\shop2`, false],
  [String.raw`D:\shop\src`, false],
  [String.raw`\\server\shop`, false],
])("on Windows, whether %s is in C:\\shop is %s", (path, expected) => {
  expect(isInside(String.raw`C:\shop`, path, win32)).toBe(expected);
});
