import { expect, test } from "vitest";
import { analyse } from "../../../../../src/analyse/analyse.ts";
import { whoRan } from "../../../../../src/analyse/queries/who.ts";
import { evidence, TOTAL } from "../../../../support/facts.ts";

const analysis = analyse(
  evidence({
    tests: [
      { file: "a.test.ts", name: "stranger", calls: ["total", "discount"] },
      { file: TOTAL, name: "owner", calls: ["total"] },
    ],
  }),
);

test.each(["11", "10", "total", undefined])("lists the tests for %s once each, owners first", (within) => {
  expect(whoRan(analysis, "src/cart.ts", within).tests).toMatchObject([
    { name: "owner", owner: true },
    { name: "stranger", owner: false },
  ]);
});

test.each([
  ["1", "while a module was loading"],
  ["31", "state is not-run"],
  ["5", "not a coverable line"],
])("says why no test ran line %s", (line, why) => {
  expect(whoRan(analysis, "src/cart.ts", line)).toEqual({
    headline: expect.stringContaining(why),
    complete: true,
    tests: [],
  });
});

test("suggests the file or function that was meant", () => {
  expect(() => whoRan(analysis, "cart.ts", "11")).toThrow("Did you mean src/cart.ts?");
  expect(() => whoRan(analysis, "src/cart.ts", "totl")).toThrow("Did you mean total?");
});

test("does not say of a filtered run that no test ran a line, nor that its list is whole", () => {
  const filtered = analyse(evidence({ tests: [{ file: TOTAL, calls: ["total"] }], filter: { args: ["-t", "sum"] } }));
  expect(whoRan(filtered, "src/cart.ts", "discount")).toEqual({
    headline: expect.stringMatching(/^Which tests run discount in src.cart.ts is not known. .* filtered by -t sum/),
    complete: false,
    tests: [],
  });
  expect(whoRan(filtered, "src/cart.ts", "total").headline).toMatch(/^At least 1 test ran/);
});
