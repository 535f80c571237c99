import { join } from "node:path";
import { expect, test } from "vitest";
import { importsReader } from "../../../../../../src/runners/go/collect/imports.ts";
import { scratch } from "../../../../../support/scratch.ts";

/** The tests of `api` import `core`, which imports a library. */
function usesOnlyImports({ text = "", core = {}, library = {} }) {
  const root = scratch({ "core/core.go": text });
  const listed = [
    { ImportPath: "api.test", Imports: ["testing", "api [api.test]"] },
    { ImportPath: "testing", Standard: true, Imports: ["os/exec"] },
    { ImportPath: "os/exec", Standard: true },
    { ImportPath: "api [api.test]", Dir: join(root, "api"), Imports: ["core"] },
    { ImportPath: "core", Dir: join(root, "core"), GoFiles: ["core.go"], Imports: ["library"], ...core },
    { ImportPath: "library", Dir: "/modules/library", GoFiles: ["library.go"], ...library },
  ];
  return importsReader(listed, (folder) => folder.startsWith(root))("api");
}

test("trusts the imports of tests that read only data", () => {
  expect(usesOnlyImports({ text: 'os.ReadFile("testdata/a.golden")', core: { EmbedFiles: ["a.html"] } })).toBe(true);
});

test.each([
  ["names a Go file", { text: 'os.ReadFile("../web/web.go")' }],
  ["lists a folder", { text: "filepath.WalkDir(root, visit)" }],
  ["embeds a Go file", { core: { EmbedFiles: ["templates/main.go"] } }],
  ["starts programs through a library", { library: { Imports: ["os/exec"] } }],
  ["imports what Go could not list", { core: { Imports: ["missing"] } }],
])("doubts them where a package on the way %s", (_, change) => {
  expect(usesOnlyImports(change)).toBe(false);
});
