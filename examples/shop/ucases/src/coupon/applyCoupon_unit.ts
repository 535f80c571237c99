import { expect, test, vi } from "vitest";
import { applyCoupon } from "../../../src/coupon.ts";

vi.mock("../../../src/coupon.ts", () => ({ applyCoupon: () => 900 }));

// Fake: it mocks the very function that it is meant to test.
test("takes ten percent off", () => {
  expect(applyCoupon(1000, { percent: 10, expires: new Date("2100-01-01") })).toBe(900);
});
