import fc from "fast-check";
import { expect, test } from "vitest";
import { type Settings, selectSpecs } from "../../../../src/collect/settings.ts";

const spec = fc.record({ file: fc.constantFrom("a", "b", "c", "d", "e"), project: fc.constantFrom("x", "y") });

test("shards part the files among them, in whatever order the runner lists them", () => {
  fc.assert(
    fc.property(
      fc.uniqueArray(spec, { selector: (each) => each.file + each.project }),
      fc.integer({ min: 1, max: 7 }),
      (all, count) => {
        const shards = Array.from({ length: count }, (_, at) =>
          selectSpecs(at % 2 ? all : all.toReversed(), { shard: { index: at + 1, count } } as Settings),
        );
        expect(new Set(shards.flat())).toEqual(new Set(all));
        expect(shards.flat()).toHaveLength(all.length);
      },
    ),
    { seed: 3 },
  );
});

test("a file asked for without a project runs in all of them", () => {
  const all = [
    { file: "a", project: "x" },
    { file: "a", project: "y" },
    { file: "b", project: "x" },
    { file: "b", project: "y" },
  ];
  expect(selectSpecs(all, { only: [{ file: "a" }, { file: "b", project: "y" }] } as Settings)).toEqual([
    all[0],
    all[1],
    all[3],
  ]);
});
