import { afterEach, expect, test, vi } from "vitest";
import { isExpired } from "../../../src/coupon.ts";

afterEach(() => vi.useRealTimers());

test.each([
  ["2030-05-31", false],
  ["2030-06-02", true],
])("on %s it is %s", (today, expired) => {
  vi.setSystemTime(today);
  expect(isExpired({ percent: 10, expires: new Date("2030-06-01") })).toBe(expired);
});
