import { expect, test } from "vitest";
import { proofline } from "../support/cli.ts";
import { commit, git, repository } from "../support/git.ts";
import { writeTree } from "../support/scratch.ts";

const source = (name: string, body = "n + 1") => `exports.${name} = (n) => ${body};\n`;
const tests = (name: string) =>
  `const assert = require("node:assert");\nconst { test } = require("node:test");\nconst { ${name} } = require("../src/${name}.js");\ntest("${name} adds one", () => assert.equal(${name}(1), 2));\n`;
const project = () =>
  repository({
    "package.json": '{"scripts":{"test":"node --test"}}',
    "src/cart.js": source("cart"),
    "src/tax.js": source("tax"),
    "test/cart.test.js": tests("cart"),
    "test/tax.test.js": tests("tax"),
  });
const say = (cwd: string, message: string, more = {}) =>
  proofline(["hook", "stop"], { cwd, input: JSON.stringify({ cwd, last_assistant_message: message, ...more }) });

test("a check of the whole change backs the claim until the next edit, and a bent one backs only the files it ran", async () => {
  const cwd = project();
  git(cwd, "switch", "--quiet", "--create", "work");
  commit(cwd, { "src/tax.js": source("tax", "1 + n") });
  writeTree(cwd, { "src/cart.js": source("cart", "1 + n") });
  const after = async (...args: string[]) => [
    (await proofline(["check", "--no-mutants", ...args], { cwd })).status,
    (await say(cwd, "All tests pass.")).status,
  ];
  expect(await after("--base", "HEAD")).toEqual([0, 2]);
  expect((await say(cwd, "The tests in test/cart.test.js pass.")).status).toBe(0);
  expect(await after()).toEqual([0, 0]);
  writeTree(cwd, { "src/cart.js": source("cart", "n") });
  expect((await say(cwd, "The tests in test/cart.test.js pass.")).stderr).toContain("src/cart.js changed");
});

test("a new skip is told once, to the agent that can have made it", async () => {
  const cwd = writeTree(project(), { "test/cart.test.js": tests("cart").replace("\ntest(", "\ntest.skip(") });
  const reader = { hook_event_name: "SubagentStop", agent_transcript_path: `${cwd}/package.json` };
  expect((await say(cwd, "Found it.", reader)).status).toBe(0);
  expect(await say(cwd, "Done.")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('test/cart.test.js:4 "cart adds one": The test is now skipped'),
  });
  expect((await say(cwd, "Done.")).status).toBe(0);
});
