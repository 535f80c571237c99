import { expect, test } from "vitest";
import { offTarget } from "../../../../../src/analyse/findings/off-target.ts";
import { pack } from "../../../../../src/model/int-set.ts";
import { accused, byLines, context, DISCOUNT, listed, reportFrom, source, TOTAL } from "../../../../support/facts.ts";

const stray = { file: TOTAL, name: "stray", calls: ["discount"] };

test("blocks each test that ran other code, when none entered the owned function", () => {
  const raised = offTarget(context({ tests: [stray, { file: TOTAL, name: "constant", contacts: ["read-export"] }] }));
  expect(accused(raised)).toEqual(["stray"]);
  expect(reportFrom({ tests: [stray] }).findings).toMatchObject([{ code: "off-target", level: "block" }]);
  expect(raised[0]).toMatchObject({
    message: expect.stringMatching(/entered total of src\/cart.ts; they ran discount/),
  });
});

test("is not excused by a stranger's test", () => {
  expect(accused(offTarget(context({ tests: [stray, { file: DISCOUNT, calls: ["discount", "total"] }] })))).toEqual([
    "stray",
  ]);
});

test("counts work at the top of the file only for a test that reads its result", () => {
  const top = { file: TOTAL, scopes: { file: ["discount"] } };
  const tests = [
    { ...top, name: "reads", contacts: ["read-filled"] },
    { ...top, name: "idle" },
  ];
  expect(accused(offTarget(context({ tests })))).toEqual(["reads"]);
});

test.each([
  ["another test enters it", { calls: ["total"] }],
  ["the top of the file enters it", { scopes: { file: ["total"] } }],
  ["it is entered in another project", { project: "dom", calls: ["total"] }],
  ["a test starts a process", { contacts: ["child-process"] }],
  ["a test uses the network", { contacts: ["network"] }],
  ["a test has no result", { outcome: "no-result" }],
  ["the file was not instrumented", { contacts: null }],
])("is silent when %s", (_, other) => {
  expect(offTarget(context({ tests: [stray, { file: TOTAL, ...other }] }))).toEqual([]);
});

test("is silent for an orphan, a file-level owner and a file that died", () => {
  const tests = [stray, { ...stray, file: "ucases/src/cart/gone_unit.ts" }, { ...stray, file: "src/cart.test.ts" }];
  expect(offTarget(context({ tests, faults: [{ kind: "test-file", file: TOTAL, message: "Killed." }] }))).toEqual([]);
});

test("takes a setter for the getter that shares its name", () => {
  const touches = [{ file: 0, lines: pack([21]), functions: pack([1]), branches: "" }];
  const files = [source("src/cart.ts", ["Cart.size", "Cart.size"])];
  expect(offTarget(context({ files, tests: [{ file: "ucases/src/cart/Cart.size_unit.ts", touches }] }))).toEqual([]);
});

test("works from another tool's lines", () => {
  const owner = "ucases/cart/total_unit.py";
  const files = [listed("cart.py", [10, 20, 21], [11]), source("cart.py", ["total", "discount"])];
  expect(accused(offTarget(context({ origin: "input", files, tests: [byLines(owner, [10, 20, 21])] })))).toEqual([
    owner,
  ]);
});
