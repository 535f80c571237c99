import { expect, test } from "vitest";
import { collectTests } from "../../../../support/in-process.ts";

test("a matcher that is a method and is not called is no assertion, and one that is a getter is", async () => {
  const { test: named, codes } = await collectTests(`
    const withMethod = (value) => ({ should: { be: { true() { assert.ok(value); } } } });
    const withGetter = (value) => ({ should: expect(value).to });
    test("uncalled", () => { for (const n of [2, 4, 6]) withMethod(isEven(n)).should.be.true; });
    test("getter", () => { withGetter(isEven(2)).should.be.true; });`);
  expect([named("uncalled").assertions, codes("uncalled")]).toEqual([0, expect.arrayContaining(["no-assertion"])]);
  expect([named("getter").assertions, codes("getter")]).toEqual([1, []]);
});
