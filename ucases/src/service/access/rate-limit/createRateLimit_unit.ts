import { expect, test } from "vitest";
import { createRateLimit } from "../../../../../src/service/access/rate-limit.ts";

test("a minute's requests may come at once, and then they come back evenly", () => {
  const waitFor = createRateLimit(2);
  const times = [0, 0, 0, 15_000, 30_000, 30_000, 600_000, 600_000, 600_000];
  expect(times.map((now) => waitFor("key", now) ?? 0)).toEqual([0, 0, 30, 15, 0, 30, 0, 0, 30]);
});
