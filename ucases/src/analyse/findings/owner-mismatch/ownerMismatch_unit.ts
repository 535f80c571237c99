import { expect, test } from "vitest";
import { ownerMismatch } from "../../../../../src/analyse/findings/owner-mismatch.ts";
import { CART, context, source, TOTAL } from "../../../../support/facts.ts";

const files = [CART, source("pkg/src/tax.ts", ["rate"])];
const claiming = (file, owner) => context({ files, tests: [{ file, claims: [{ owner }] }] });

test.each([
  [TOTAL, "src/cart#total"],
  [TOTAL, "./src/cart.ts#total"],
  [TOTAL, "payments-team"],
  ["pkg/ucases/src/tax/rate_unit.ts", "src/tax#rate"],
  ["pkg/ucases/src/tax/rate_unit.ts", "pkg/src/tax#rate"],
  ["src/cart.test.ts", "src/cart#total"],
])("lets %s claim %s", (file, owner) => {
  expect(ownerMismatch(claiming(file, owner))).toEqual([]);
});

test.each([
  [TOTAL, "src/cart#discount"],
  [TOTAL, "src/tax#total"],
  ["test/other.test.ts", "src/cart#total"],
])("warns when %s claims %s", (file, owner) => {
  expect(ownerMismatch(claiming(file, owner))).toMatchObject([{ file, message: expect.stringContaining(owner) }]);
});

test("reports a file's claim once, at its comment", () => {
  const testFiles = [{ path: TOTAL, claims: [{ owner: "src/cart#discount", line: 2 }] }];
  expect(ownerMismatch(context({ testFiles, tests: [{ file: TOTAL }, { file: TOTAL }] }))).toMatchObject([{ line: 2 }]);
});
