import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listFiles } from "../../../../src/source/find.ts";
import { scratch } from "../../../support/scratch.ts";

test("leaves out what .gitignore files hide, the deepest rule winning", () => {
  const root = scratch({
    ".gitignore": "*.gen.ts\r\nout/\r\n",
    "a.gen.ts": "",
    "out/a.ts": "",
    "node_modules/x/a.js": "",
    "lib/.gitignore": "!keep.gen.ts\n/b.ts\n",
    "lib/keep.gen.ts": "",
    "lib/b.ts": "",
    "lib/deep/b.ts": "",
  });
  symlinkSync(join(root, "lib"), join(root, "link"));
  expect(listFiles(root)).toEqual([".gitignore", "lib/.gitignore", "lib/deep/b.ts", "lib/keep.gen.ts"]);
});

test("a package inherits its repository's rules, unless they hide the package itself", () => {
  const root = scratch({
    ".git/HEAD": "",
    ".gitignore": "dist\ntmp\n",
    "pkg/dist/a.js": "",
    "pkg/a.js": "",
    "tmp/a.js": "",
  });
  expect([listFiles(join(root, "pkg")), listFiles(join(root, "tmp"))]).toEqual([["a.js"], ["a.js"]]);
});
