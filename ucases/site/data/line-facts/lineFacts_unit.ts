import { expect, test } from "vitest";
import { lineFacts } from "../../../../site/data/line-facts.ts";
import { analyse } from "../../../../src/analyse/analyse.ts";
import { whoRan } from "../../../../src/analyse/queries/who.ts";
import { projectOf } from "../../../support/dashboard.ts";
import { evidence, listed } from "../../../support/facts.ts";
import { CART, shop } from "../../../support/shop.ts";

const analysis = shop();
const project = await projectOf(analysis);
const factsOf = async (path: string) => lineFacts(project, path, (await project.text(path)).coverage);

test.each([
  ["src/cart.ts", 1, "loading"],
  ["src/cart.ts", 4, "owner"],
  ["src/cart.ts", 15, "stranger"],
  ["src/cart.ts", 9, "missed"],
  ["src/cart.ts", 19, "missed"],
  ["src/legacy.ts", 2, "not-run"],
  ["src/pay/refund.ts", 2, "collection-failed"],
])("calls %s:%i %s", async (path, line, kind) => {
  expect((await factsOf(path)).byLine.get(line).kind).toBe(kind);
});

test("names the same tests for every line as `who` does", async () => {
  expect(whoRan(analysis, "src/cart.ts", "4").tests).toHaveLength(4);
  for (const { path } of project.files) {
    const facts = await factsOf(path);
    for (const [line, { tests }] of facts.byLine) {
      const answer = whoRan(analysis, path, String(line)).tests;
      expect(answer).toMatchObject(
        facts.ranBy(line).map(({ test, ...how }) => ({ name: project.tests[test].name, ...how })),
      );
      expect(tests).toBe(answer.length);
    }
  }
});

test("gives a test the lines that its hook ran", async () => {
  const { index } = project.tests.find(({ name }) => name === "has the sum from its hook");
  expect([...(await factsOf("src/cart.ts")).linesOf(index)]).toEqual([4, 5, 6, 8, 11, 15]);
});

test("keeps an untaken branch on a line that is not coverable, but none in code that did not run", async () => {
  const cart = CART.replace("total(items)", "total(items = [])").replace("discount(amount)", "discount(amount = 1)");
  const changed = await projectOf(shop(cart));
  const { byLine, partial } = lineFacts(changed, "src/cart.ts", (await changed.text("src/cart.ts")).coverage);
  expect([byLine.has(3), partial.get(3), partial.has(18)]).toMatchObject([false, { taken: 0, total: 1 }, false]);
});

test("calls a covered line partly run where a function on it never ran", async () => {
  const file = listed("src/api.ts", [1], [], {
    functions: ["get", "put"].map((name) => ({ name, line: 1, endLine: 1, executed: name === "get" })),
  });
  const patch = { base: "main", lines: new Map([[file.path, [1]]]) };
  const api = await projectOf(analyse(evidence({ files: [file] }), { patch }));
  const { partial } = lineFacts(api, file.path, (await api.text(file.path)).coverage);
  expect([partial.get(1).idle, api.patch.files[0].partial]).toEqual([["put"], [1]]);
});
