import { expect, test } from "vitest";
import { edgesOf } from "../../../../site/data/graph.ts";
import { projectOf } from "../../../support/dashboard.ts";
import { shop } from "../../../support/shop.ts";

const project = await projectOf(shop());
const described = (edges) =>
  edges.map(({ testFile, to, kind, tests }) => `${testFile.split("/").at(-1)} ${kind} ${to.name} ${tests}`);

test("tells owned, incidental and off-target edges apart, the worst first", () => {
  expect(described(edgesOf(project, "src/cart.ts"))).toEqual([
    "discount_unit.ts never discount 0",
    "discount_unit.ts off-target shipping 1",
    "total_unit.ts owned total 3",
    "total_unit.ts incidental price 3",
    "checkout.test.ts incidental total 1",
    "checkout.test.ts incidental price 1",
  ]);
});

test("takes every file of a folder, and accuses no owner whose data was lost", () => {
  expect(described(edgesOf(project, "src/pay"))).toEqual([
    "charge_unit.ts owned charge 1",
    "retry_unit.ts owned retry 1",
  ]);
});

test("does not say never entered without a finding to show it", () => {
  expect(edgesOf({ ...project, findings: [] }, "src").map(({ kind }) => kind)).not.toContain("never");
});
