import { expect, test } from "vitest";
import { collectionFailed } from "../../../../../src/analyse/findings/collection-failed.ts";
import { context, DISCOUNT, TOTAL } from "../../../../support/facts.ts";

test("names a file that was to run and stayed silent, but gives a broken one its own cause alone", () => {
  const faults = [{ kind: "test-file", file: TOTAL, line: 3, message: "Unexpected token." }];
  const testFiles = [{ path: TOTAL }, { path: DISCOUNT }, { path: "left-out.test.ts", selected: false }];
  expect(collectionFailed(context({ faults, testFiles }))).toMatchObject([
    { file: DISCOUNT, message: expect.stringContaining("no result came") },
    { file: TOTAL, line: 3, message: "Unexpected token." },
  ]);
});

test("names missing shards, except to a shard that has just run", () => {
  const sketch = { suite: "api", shard: { index: 2, count: 3 } };
  expect(collectionFailed(context(sketch))[0].message).toContain("Shards 1/3, 3/3 of suite api are missing");
  expect(collectionFailed(context(sketch, { loneShard: true }))).toEqual([]);
});
