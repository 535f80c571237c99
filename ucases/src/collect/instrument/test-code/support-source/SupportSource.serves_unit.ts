import { expect, test } from "vitest";
import { collectTests } from "../../../../../support/in-process.ts";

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
