import { expect, test } from "vitest";
import { format } from "../../../src/format.ts";

test("shows dollars and cents", () => {
  expect(format(150)).toBe("$1.50");
});
