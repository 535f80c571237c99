import { expect, test } from "vitest";
import { collectOne } from "../../../../../support/in-process.ts";

test.each([
  ["expectTypeOf(double).toBeFunction();", true],
  ["const same: Equal<Shelf, Shelf> = true; expect(same).toBe(true);", true],
  ["const got = double(1); type _ = Expect<Equal<typeof got, number>>;", true],
  ["const checkout = (n) => n; checkout<number>(double(1));", false],
  ['const sizes: Size[] = ["small"]; expect(sizes).toHaveLength(1);', true],
  ["interface State { n: number } double<State>(1); expect(true).toBe(true);", true],
  ["interface State { n: number } double(1); expect(true).toBe(true);", false],
  ["const unused: Shelf[] = []; expect(Math.abs(-1)).toBe(1);", false],
])("whether %s tests types is %s", async (body, isOfTypes) => {
  expect((await collectOne(body)).contacts.includes("types")).toBe(isOfTypes);
});
