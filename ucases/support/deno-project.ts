import { join } from "node:path";
import { installed } from "../../scripts/installed.mjs";

export const denoProgram = (): string => join(installed("deno"), "node_modules/deno/deno");

/** Nothing is fetched, and nothing is left in the user's own cache. */
export const denoEnvironment = (root: string) => ({ DENO_DIR: join(root, ".deno"), DENO_NO_UPDATE_CHECK: "1" });

// @std is on JSR alone, and these tests run offline. The stand-ins have its names and use Deno's API the way it does:
// a `describe` is a test that is registered after its body has run, and all inside it are steps.
const BDD = `
let open;
const suite = (name) => ({ name, steps: [], beforeAll: [], beforeEach: [], parent: open });
const eachHooks = (of) => (of ? [...eachHooks(of.parent), ...of.beforeEach] : []);
async function runSuite(of, t) {
  for (const hook of of.beforeAll) await hook();
  for (const step of of.steps) await t.step(step);
}
const add = (test) => (open ? open.steps.push(test) : Deno.test(test));
export function describe(name, body) {
  const mine = (open = suite(name));
  body();
  open = mine.parent;
  add({ name, fn: (t) => runSuite(mine, t) });
}
export function it(name, body, more) {
  const hooks = open;
  add({ name, ...more, async fn(t) { for (const hook of eachHooks(hooks)) await hook(); await body(t); } });
}
it.skip = (name, body) => it(name, body, { ignore: true });
export const test = it;
export const beforeAll = (hook) => open.beforeAll.push(hook);
export const beforeEach = (hook) => open.beforeEach.push(hook);`;
const ASSERT = `
export function assertEquals(actual, expected) {
  if (JSON.stringify(actual) !== JSON.stringify(expected)) throw new Error(actual + " is not " + expected);
}`;
const EXPECT = `
import { assertEquals } from "./assert.js";
export const expect = (actual) => ({ toEqual: (expected) => assertEquals(actual, expected) });`;

export const STD_FILES = { "vendor/bdd.js": BDD, "vendor/assert.js": ASSERT, "vendor/expect.js": EXPECT };
export const STD_IMPORTS = {
  "@std/testing/bdd": "./vendor/bdd.js",
  "@std/assert": "./vendor/assert.js",
  "@std/expect": "./vendor/expect.js",
};
