import { expect, test } from "vitest";
import { analyse } from "../../../../src/analyse/analyse.ts";
import { withSignsOnly } from "../../../../src/model/diff.ts";
import { shownDiffOf } from "../../../../src/render/change-diff.ts";
import { CART, checked, evidence, listed } from "../../../support/facts.ts";

const diffOf = (hunks, hash = "v1") => ({
  base: "main",
  files: [{ path: CART.path, status: "edited", role: "product", hash, hunks }],
});
const at = (line: number, ...lines: string[]) => ({ before: line, after: line, lines });

function shown(hunks, { hash = "v1", source = true } = {}) {
  const given = checked();
  given.parts.find(({ verification }) => verification).verification.diff = diffOf(hunks, hash);
  return shownDiffOf(analyse(given), source);
}

test("puts each changed function with the written tests that entered it", () => {
  const { files, tests } = shown([at(11, "+a + b"), at(22, "-guard()")]);
  expect(files[0].functions.map(({ name, tests: own }) => [name, own.map((index) => tests[index].name)])).toEqual([
    ["total", ["rounds"]],
    ["discount", []],
  ]);
});

test("lines that were removed above or below a function did not change it", () => {
  expect(shown([at(14, "-below"), at(20, "-above")]).files[0].functions).toEqual([]);
});

test("puts no fact on a file that was saved again while the tests ran", () => {
  expect(shown([at(11, "+a + b")]).files[0].gaps.survived).toBe(1);
  expect(shown([at(11, "+a + b")], { hash: "v2" }).files[0]).toMatchObject({
    outdated: true,
    functions: [],
    gaps: { survived: 0 },
  });
});

test("without the source, keeps which lines changed and none of their text", () => {
  expect(shown([at(11, "-SECRET", "+SECRET")], { source: false }).files[0].hunks).toEqual([at(11, "-", "+")]);
});

test("of two jobs' diffs, takes the one that has its text", () => {
  const diff = diffOf([at(11, "+a + b")]);
  const job = (suite: string, own) => ({
    suite,
    verification: { breaches: [], softenings: [], missing: [], diff: own },
  });
  const { parts, ...rest } = evidence(job("a", diff), job("b", withSignsOnly(diff)));
  for (const order of [parts, parts.toReversed()])
    expect(shownDiffOf(analyse({ ...rest, parts: order }), true).files[0].hunks[0].lines).toEqual(["+a + b"]);
});

test("a one-line function that nothing executed never ran, though other code covers its line", () => {
  const functions = [{ name: "tip", line: 1, endLine: 1, executed: false }];
  const files = [listed(CART.path, [1], [], { functions, functionsFrom: "source" })];
  const verification = { breaches: [], softenings: [], missing: [], diff: diffOf([at(1, "+tip")]) };
  const [file] = shownDiffOf(analyse(evidence({ files, verification })), true).files;
  expect(file).toMatchObject({ functions: [{ name: "tip", isIdleOneLiner: true }], gaps: { unrun: 1 } });
});
