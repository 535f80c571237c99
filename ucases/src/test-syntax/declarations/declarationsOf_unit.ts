import { expect, test } from "vitest";
import { parseJavaScript } from "../../../../src/source/javascript/parse.ts";
import { declarationsOf } from "../../../../src/test-syntax/declarations.ts";
import { Origins } from "../../../../src/test-syntax/origins.ts";
import { treeOf } from "../../../../src/test-syntax/tree.ts";

test.each([
  ['context("a", () => { specify("b", () => {}); xit("c"); })', ["describe a", "test b", "test c"]],
  ['const mine = test.extend({}); mine.each([1])("a", () => {})', ["test a"]],
  ['Deno.test({ name: "a", fn: (t) => t.step("b", () => {}) })', ["test a", "test b"]],
  ['pattern.test("text"); (context) => context.skip("why")', []],
])("%s declares %j", (text, declared) => {
  const tree = treeOf(parseJavaScript("a.ts", text));
  const found = [...declarationsOf(tree, new Origins(tree)).values()];
  expect(found.map(({ kind, title }) => `${kind} ${title}`)).toEqual(declared);
});
