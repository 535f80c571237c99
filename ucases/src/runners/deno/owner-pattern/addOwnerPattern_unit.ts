import { expect, test } from "vitest";
import { setup } from "../../../../../src/runners/deno/setup.ts";
import { additionsBy } from "../../../../support/owner-pattern.ts";

const additionsTo = additionsBy("deno", setup);
const OWNERS = "ucases/**/*_unit.*";
const to = (config) => additionsTo({ "deno.json": JSON.stringify(config) });

test.each([
  [{}, { test: { include: [".", OWNERS] } }],
  [{ test: { include: ["src"] } }, { test: { include: ["src", OWNERS] } }],
  [{ tasks: { test: "deno test -A" } }, { tasks: { test: "deno test -A" }, test: { include: [".", OWNERS] } }],
  [{ tasks: { test: "deno test -A src" } }, { tasks: { test: `deno test -A src "${OWNERS}"` } }],
])("takes owner files into %j", (before, after) => {
  expect(JSON.parse(to(before)[0].text)).toEqual(after);
});

test("keeps the comments of deno.jsonc", () => {
  expect(additionsTo({ "deno.jsonc": '{\n  // why\n  "test": {}\n}\n' })[0].text).toContain("// why");
});

test("adds to the script of a project that has no deno.json", () => {
  const [{ text }] = additionsTo({ "package.json": '{"scripts":{"test":"deno test"}}' });
  expect(JSON.parse(text).scripts.test).toBe(`deno test . "${OWNERS}"`);
});

test("says what to add to a task that goes on after the paths", () => {
  expect(to({ tasks: { test: "deno test src -- --slow" } })).toEqual([
    { path: "deno.json", what: expect.stringContaining(OWNERS) },
  ]);
});
