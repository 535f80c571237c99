import fc from "fast-check";
import { expect, test } from "vitest";
import { folderTree } from "../../../../src/render/folder-tree.ts";

const file = (path: string) => ({ path, state: "measured" as const, lines: { covered: 1, total: 2 } });
const leaves = (branch) => (branch.file ? [branch.path] : branch.children.flatMap(leaves));

test("joins a folder with its only folder, and adds up what is beneath", () => {
  const tree = folderTree(["a/b/c.ts", "a/b/d.ts", "e.ts"].map(file));
  expect(tree.children).toMatchObject([{ name: "a/b", lines: { covered: 2, total: 4 } }, { name: "e.ts" }]);
});

test("takes a folder's own files, not those of a folder that starts alike", () => {
  expect(leaves(folderTree(["src/a.ts", "src2/b.ts"].map(file), "src"))).toEqual(["src/a.ts"]);
});

test("holds every path once, however it is spelled", () => {
  const path = fc
    .array(fc.constantFrom("a", "b", "", "..", "C:"), { maxLength: 5 })
    .map((steps) => [...steps, "f.ts"].join("/"));
  fc.assert(
    fc.property(fc.uniqueArray(path), (paths) => {
      expect(leaves(folderTree(paths.map(file))).sort()).toEqual(paths.toSorted());
    }),
    { seed: 4 },
  );
});
