import { expect, test } from "vitest";
import { layOutTreemap } from "../../../../src/render/treemap.ts";

const file = (path: string, total: number, state = "measured") => ({
  path,
  state,
  lines: { covered: state === "measured" ? total : 0, total },
});
const area = ({ width, height }) => Number.parseFloat(width) * Number.parseFloat(height);

test("gives a file an area in proportion to its lines, and its state in words", () => {
  const [large, small] = layOutTreemap([file("a.ts", 300), file("b.ts", 100, "not-run")]);
  expect(area(large) / area(small)).toBeCloseTo(3, 1);
  expect([large.value, small.value]).toEqual(["100%", "Not run"]);
});

test("shows a file whose data was lost although no line of it is known", () => {
  const tiles = layOutTreemap([file("a.ts", 30), file("lost.ts", 0, "collection-failed"), file("types.ts", 0)]);
  expect(tiles.map(({ look }) => look)).toEqual(["measured high", "collection-failed"]);
  expect(area(tiles[1])).toBeGreaterThan(0);
});

test("joins files too small to see, but never those of different states", () => {
  const files = Array.from({ length: 5000 }, (_, at) =>
    file(`p${at % 10}/f${at}.ts`, 10, at === 77 ? "zero" : "measured"),
  );
  const tiles = layOutTreemap(files).filter(({ look }) => look);
  expect(tiles).toHaveLength(11);
  expect(tiles.filter(({ look }) => look === "zero")).toMatchObject([{ href: "#/file/p7/f77.ts" }]);
});
