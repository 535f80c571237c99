import { chmodSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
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

// Root may write anywhere, and Windows goes by other rules.
test.skipIf(!process.getuid?.())("refuses a folder that is closed to this user", () => {
  const root = scratch();
  chmodSync(root, 0o500);
  expect(() => checkOut(join(root, "out"))).toThrow("EACCES");
});
