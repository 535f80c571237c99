import { expect, test } from "vitest";
import { collectInProcess, collectTests } from "../../../../../support/in-process.ts";

const BUILDER = "export function makeUser() { return { age: 3 }; }";
const codesOf = async (path: string, others = {}, title = "it") => {
  const text = `import { makeUser } from "../${path}"; let user; beforeEach(() => { user = makeUser(); });
    test("${title}", () => expect(user.age * 2).toBe(6));`;
  const { codes, state } = await collectTests(text, { [`${path}.ts`]: BUILDER, ...others });
  expect(state("makeUser")).toBe("measured");
  return codes(title);
};

test("entering support code excuses nothing, whether its place or its imports give it away", async () => {
  expect(await codesOf("src/testing/users")).toEqual(["zero-over-zero"]);
  expect(await codesOf("src/users", { "src/users.ts": `import { vi } from "vitest"; ${BUILDER}` })).toEqual([
    "zero-over-zero",
  ]);
});

test("it is the product where other source imports it, where the package exports it, and to its own tests", async () => {
  expect(await codesOf("src/testing/users", { "src/demo.ts": 'export * from "./testing/users";' })).toEqual([]);
  expect(await codesOf("src/testing/users", { "package.json": '{ "main": "dist/testing/users.js" }' })).toEqual([]);
  expect(await codesOf("src/testing/users", {}, "makeUser gives an age")).toEqual([]);
});

test("a name alone does not make support of the only source that a test imports", async () => {
  const { codes } = await collectInProcess({
    "src/fixtures.ts": BUILDER,
    "test/league.test.ts":
      'import { makeUser } from "../src/fixtures"; test("it", () => expect(makeUser().age).toBe(3));',
  });
  expect(codes("it")).toEqual([]);
});

test("a checking helper among the source is an assertion", async () => {
  const checks = {
    "src/testing/checks.ts": 'import assert from "node:assert"; export const expectTwo = (n) => assert.equal(n, 2);',
  };
  const text = 'import { expectTwo } from "../src/testing/checks"; test("it", () => { expectTwo(double(1)); });';
  expect((await collectTests(text, checks)).test("it").assertions).toBe(1);
});
