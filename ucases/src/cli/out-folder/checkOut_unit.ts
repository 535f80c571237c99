import { chmodSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { checkOut } from "../../../../src/cli/out-folder.ts";
import { scratch } from "../../../support/scratch.ts";

test("accepts a folder that can be made, and leaves nothing there", () => {
  const root = scratch();
  checkOut(join(root, "a/b"));
  expect(readdirSync(root)).toEqual([]);
});

test("refuses a file, a place under one, and a link to nowhere", () => {
  const root = scratch({ file: "" });
  symlinkSync(join(root, "gone"), join(root, "link"), "junction");
  for (const out of ["file", "file/a", "link/a"]) expect(() => checkOut(join(root, out))).toThrow("cannot go in");
});

// Windows goes by other rules.
test.skipIf(process.platform === "win32")("refuses a folder that is closed to this user", () => {
  const root = scratch();
  chmodSync(root, 0o555);
  // Root may write anywhere, so it acts as nobody.
  if (process.geteuid() === 0) {
    process.seteuid(65534);
    onTestFinished(() => process.seteuid(0));
  }
  expect(() => checkOut(join(root, "out"))).toThrow("EACCES");
});
