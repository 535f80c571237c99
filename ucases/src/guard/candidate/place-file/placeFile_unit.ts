import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { placeFile } from "../../../../../src/guard/candidate/place-file.ts";
import { scratch } from "../../../../support/scratch.ts";

test("it gives back what it replaced, so that it can be put back", () => {
  const root = scratch();
  expect(placeFile(root, "a/b.js", "old")).toBeUndefined();
  expect(String(placeFile(root, "a/b.js", "new"))).toBe("old");
  placeFile(root, "a/b.js", undefined);
  expect(readdirSync(join(root, "a"))).toEqual([]);
});

test("it writes through no link and above no root", () => {
  const root = scratch();
  const outside = scratch({ "a.js": "kept" });
  symlinkSync(outside, join(root, "folder"));
  symlinkSync(join(outside, "a.js"), join(root, "file.js"));
  for (const path of ["folder/a.js", "folder/b/c.js", "file.js", "../a.js"]) {
    expect(() => placeFile(root, path, "new")).toThrow("cannot be written");
  }
  expect([readdirSync(outside), readFileSync(join(outside, "a.js"), "utf8")]).toEqual([["a.js"], "kept"]);
});
