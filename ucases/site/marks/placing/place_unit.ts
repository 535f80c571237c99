import { expect, test } from "vitest";
import { place } from "../../../../site/marks/placing.ts";
import { subjectOf } from "../../../../site/marks/subjects.ts";
import { projectOf } from "../../../support/dashboard.ts";
import { CART, shop } from "../../../support/shop.ts";

const TOTAL = "ucases/src/cart/total_unit.ts";
const first = await projectOf(shop());
const judged = async (target, project = first) => ({
  id: "a",
  mark: "agree",
  note: "",
  at: "",
  subject: await subjectOf(project, target),
});
const onTotal = await judged({ kind: "function", function: first.functions.find(({ name }) => name === "total") });
const onLine = await judged({ kind: "line", file: "src/cart.ts", line: 9 });
const onTop = await judged({ kind: "line", file: "src/cart.ts", line: 1 });
const onTest = await judged({ kind: "test", test: first.test({ file: TOTAL, name: "copies the sum" }) });
const onFinding = await judged({ kind: "finding", finding: first.findings[0] });

function withTests(edit: (text: string) => string, moved = 0) {
  const analysis = shop();
  analysis.sources.set(TOTAL, edit(analysis.sources.get(TOTAL)));
  for (const each of [...analysis.facts.tests, ...analysis.report.tests]) each.line += moved;
  return projectOf(analysis);
}

test("follows a function and a line when lines move", async () => {
  const later = await projectOf(shop(`// Prices.\n\n${CART.replace("  if (sum", "\n  if (sum")}`));
  expect(await place(later, onTotal)).toMatchObject({ status: "current", line: 5 });
  expect(await place(later, onLine)).toMatchObject({ status: "current", line: 12 });
  expect(await place(later, onTop)).toMatchObject({ status: "current", line: 3 });
});

test("is stale once the function changes, but not once another does", async () => {
  const changed = await projectOf(shop(CART.replace("-= 10", "-= 20")));
  expect(await place(changed, onTotal)).toMatchObject({ status: "stale", line: 3 });
  expect(await place(changed, onLine)).toMatchObject({ status: "stale", line: 9 });
  expect(await place(await projectOf(shop(CART.replace("0.9", "0.8"))), onTotal)).toMatchObject({ status: "current" });
});

test("is gone once the function is renamed", async () => {
  const later = await projectOf(shop(CART.replace("total(", "sum(")));
  expect([(await place(later, onTotal)).status, (await place(later, onLine)).status]).toEqual(["unplaced", "unplaced"]);
});

test("follows a test that moves, and is stale with its finding once that test changes", async () => {
  const moved = await withTests((text) => `\n\n${text.replace("total(items)", "total([])")}`, 2);
  expect(await place(moved, onTest)).toMatchObject({ status: "current", line: 13 });
  expect((await place(moved, onFinding)).status).toBe("current");
  const changed = await withTests((text) => text.replace("2 * 3 + 4", "10"));
  expect([(await place(changed, onTest)).status, (await place(changed, onFinding)).status]).toEqual(["stale", "stale"]);
});

test("places a line by its function where the source is left out, and does not vouch for what it cannot compare", async () => {
  const later = await projectOf({ ...shop(`\n${CART}`), sources: new Map() }, false);
  expect(await place(later, onLine)).toMatchObject({ status: "current", line: 10 });
  expect((await place(later, onTest)).status).toBe("unchecked");
});
