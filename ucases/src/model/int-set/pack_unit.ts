import fc from "fast-check";
import { expect, test } from "vitest";
import { pack, unpack } from "../../../../src/model/int-set.ts";

test("unpacks to the same members, sorted and without repeats", () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.nat(70), fc.nat(2 ** 31 - 1))), (members) => {
      expect(unpack(pack(members))).toEqual([...new Set(members)].sort((a, b) => a - b));
    }),
    { seed: 1 },
  );
});

test("spends one character on each of a run of nearby lines", () => {
  expect(pack(Array.from({ length: 20_000 }, (_, index) => index * 3))).toHaveLength(20_000);
});
