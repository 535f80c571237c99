import { readFileSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "glob";
import { expect, test } from "vitest";
import { fullestEvidencePath, writeOutputs } from "../../../../src/cli/out-folder.ts";
import { scratch, writeTree } from "../../../support/scratch.ts";

const files = (...names) => new Map(names.map((name) => [name, name]));

test("removes what it wrote last time and no longer needs, and nothing else", () => {
  const out = scratch({ "notes.txt": "mine", "site/data/mine.js": "mine" });
  writeOutputs(out, files("report.json", "site/data/1.js", "edited.md"));
  writeTree(out, { "edited.md": "now it is someone else's" });
  writeOutputs(out, files("report.json"));
  expect(globSync("**", { cwd: out, nodir: true, posix: true }).sort()).toEqual([
    "edited.md",
    "notes.txt",
    "report.json",
    "site/data/mine.js",
  ]);
});

test("keeps the last whole evidence through narrowed runs, until the next whole one", () => {
  const out = scratch();
  const fullestAfter = (text, narrowed) => {
    writeOutputs(out, new Map([["evidence.json.gz", text]]), narrowed);
    return readFileSync(fullestEvidencePath(out), "utf8");
  };
  expect([
    fullestAfter("a", false),
    fullestAfter("b", true),
    fullestAfter("c", true),
    fullestAfter("d", false),
  ]).toEqual(["a", "a", "a", "d"]);
});

test("names a folder that cannot be written", () => {
  expect(() => writeOutputs(join(scratch({ file: "" }), "file/out"), files("a"))).toThrow(/file.out.*--out/);
});
