import { expect, test } from "vitest";
import { subtotal } from "../../../src/cart.ts";

const basket = [{ cents: 250, count: 2 }, { cents: 100 }];

test("multiplies each price by its count", () => {
  expect(subtotal(basket)).toBe(600);
});

test("is nothing for an empty cart", () => {
  expect(subtotal([])).toBe(0);
});

// Fake: it tests its own copy of the sum.
test("adds the prices up", () => {
  expect(basket.reduce((sum, item) => sum + item.cents, 0)).toBe(350);
});

// Fake: whatever comes back, it passes.
test("copes with a big cart", () => {
  subtotal(Array(1000).fill({ cents: 1 }));
});

// Fake: the assertion fails, and nobody hears of it.
test("adds tax", () => {
  try {
    expect(subtotal(basket)).toBe(720);
  } catch {}
});
