import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Checkout, withCleanCheckout } from "../../../../../src/guard/checkout/clean-checkout.ts";
import { git, repository } from "../../../../support/git.ts";
import { scratch, writeTree } from "../../../../support/scratch.ts";

const inCheckout = <Result>(root: string, use: (checkout: Checkout) => Result, config = {}) =>
  withCleanCheckout({ root, commit: git(root, "rev-parse", "HEAD"), config }, async (checkout) => use(checkout));
const evaluated = (code: string) => (checkout: Checkout) =>
  execFileSync(process.execPath, ["-p", code], { cwd: checkout.root, encoding: "utf8" }).trim();

test("it holds the commit's files alone, for a project below the top, and is gone afterwards", async () => {
  const top = repository({ "app/a.txt": "committed" });
  writeTree(top, { "app/a.txt": "edited", "app/b.txt": "untracked", "app/reports/old.json": "{}" });
  const seen = await inCheckout(join(top, "app"), ({ root }) => [
    root,
    readdirSync(root),
    readFileSync(join(root, "a.txt"), "utf8"),
  ]);
  expect(seen.slice(1)).toEqual([["a.txt"], "committed"]);
  expect(existsSync(seen[0] as string)).toBe(false);
});

test("a workspace package is the committed one, also when a dependency loads it", async () => {
  const root = repository({ "package.json": "{}", "packages/core/index.js": "module.exports = 'committed'" });
  writeTree(root, {
    "packages/core/index.js": "module.exports = 'edited'",
    "node_modules/@us/plugin/index.js": "module.exports = require('@us/core')",
  });
  symlinkSync("../../packages/core", join(root, "node_modules/@us/core"));
  expect(await inCheckout(root, evaluated("[require('@us/core'), require('@us/plugin')].join()"))).toBe(
    "committed,committed",
  );
  expect(existsSync(join(root, "node_modules/@us/plugin/index.js"))).toBe(true);
});

test("packages above the repository are found too", async () => {
  const root = repository({ "a.txt": "" }, scratch({ "node_modules/outer/index.js": "module.exports = 'found'" }));
  expect(await inCheckout(root, evaluated("require('outer')"))).toBe("found");
});

test("the set-up runs only where what is installed is not what the lockfile says", async () => {
  const lock = (version: string) => JSON.stringify({ packages: { "node_modules/dep": { version } } });
  const root = repository({ "package.json": "{}", "package-lock.json": lock("1") });
  const how = async (files: Record<string, string>) =>
    inCheckout(writeTree(root, files), (checkout) => [checkout.dependencies, existsSync(join(checkout.root, "made"))], {
      setup: "echo > made",
    });
  expect(await how({})).toEqual([expect.stringMatching(/none are installed/), true]);
  expect(await how({ "node_modules/.package-lock.json": lock("1") })).toEqual([expect.stringMatching(/reused/), false]);
  expect(await how({ "node_modules/.package-lock.json": lock("2") })).toEqual([
    expect.stringMatching(/does not match/),
    true,
  ]);
  expect(await how({ "package-lock.json": lock("2") })).toEqual([
    expect.stringMatching(/differs from the commit/),
    true,
  ]);
});

test("a node_modules above the repository stands in only with the packages that the lockfile names", async () => {
  const outer = scratch({ "node_modules/other/index.js": "" });
  const lock = { lockfileVersion: 3, packages: { "node_modules/dep": { version: "2.0.0" } } };
  const files = { "package.json": '{ "dependencies": { "dep": "2" } }', "package-lock.json": JSON.stringify(lock) };
  const root = repository(files, outer);
  const how = () => inCheckout(root, ({ dependencies }) => dependencies, { setup: "echo" });
  writeTree(root, { "node_modules/.vite/results.json": "{}" });
  expect(await how()).toMatch(/as dep is not installed/);
  writeTree(outer, { "node_modules/dep/package.json": '{ "version": "1.0.0" }' });
  expect(await how()).toMatch(/dep 1.0.0 is installed, and the lockfile has 2.0.0/);
  writeTree(outer, { "node_modules/dep/package.json": '{ "version": "2.0.0" }' });
  expect(await how()).toMatch(/reused/);
});

test("with nothing installed, npm ci gives a project below the top its packages", async () => {
  const manifest = { name: "app", dependencies: { dep: "file:../dep" } };
  const packages = {
    "": manifest,
    "../dep": { version: "1.0.0" },
    "node_modules/dep": { resolved: "../dep", link: true },
  };
  const files = {
    "app/package.json": JSON.stringify(manifest),
    "app/package-lock.json": JSON.stringify({ lockfileVersion: 3, packages }),
    "app/.npmrc": "offline=true\nupdate-notifier=false\n",
    "dep/package.json": '{ "name": "dep", "version": "1.0.0" }',
    "dep/index.js": "module.exports = 'installed'",
  };
  const top = repository(files, scratch({ "node_modules/other/index.js": "" }));
  const seen = await inCheckout(join(top, "app"), (checkout) => [
    checkout.dependencies,
    evaluated("require('dep')")(checkout),
  ]);
  expect(seen).toEqual([expect.stringMatching(/came from `npm ci/), "installed"]);
}, 60_000);

test("a build that fails is a failure with its output", async () => {
  const failure = await inCheckout(repository({}), (checkout) => checkout.failure, { build: "echo broken; exit 4" });
  expect(failure).toEqual({ message: expect.stringMatching(/exit 4.*broken$/), stop: null });
});
