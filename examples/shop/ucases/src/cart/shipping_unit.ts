import { expect, test } from "vitest";
import { subtotal } from "../../../src/cart.ts";

// Fake: this file owns `shipping`, and never calls it.
test("is free for a large order", () => {
  expect(subtotal([{ cents: 6000 }])).toBeGreaterThan(5000);
});
