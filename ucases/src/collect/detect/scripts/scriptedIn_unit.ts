import { expect, test } from "vitest";
import { scriptedIn } from "../../../../../src/collect/detect/scripts.ts";
import { RUNNERS } from "../../../../../src/runners/index.ts";

test.each([
  ["vitest run src --config 'my config.ts' --coverage --reporter dot", ["--config=my config.ts"]],
  ["pnpm exec vitest -c=x.ts --watch --globals", ["-c=x.ts", "--globals"]],
  ["yarn jest --ci", ["--ci"]],
  ["jest --selectProjects a b -i --watchAll", ["--selectProjects=a", "--selectProjects=b", "-i"]],
])("of `%s` keeps the flags that set the tests up", (line, flags) => {
  expect(scriptedIn(RUNNERS, { test: line }, "test")[0]?.argsWith([])).toEqual(flags);
});

test("keeps variables, and passes Node's own flags on in NODE_OPTIONS", () => {
  const line = "cross-env TZ=UTC NODE_OPTIONS=--no-warnings node --experimental-vm-modules node_modules/.bin/jest";
  const env = { TZ: "UTC", NODE_OPTIONS: "--no-warnings --experimental-vm-modules" };
  expect(
    scriptedIn(RUNNERS, { test: line }, "test").map((each) => [each.runner.name, each.argsWith([]), each.env]),
  ).toEqual([["jest", [], env]]);
});

test.each([
  "echo use jest",
  "eslint jest.config.js",
  "rm -rf .cache/jest",
  "mocha --require ./setup/jest.js",
  "tsc -p test/vitest",
])("finds no runner in `%s`", (line) => {
  expect(scriptedIn(RUNNERS, { test: line }, "test")).toEqual([]);
});

test("the user's flag replaces the script's under either name, and the user's words come first", () => {
  const [scripted] = scriptedIn(RUNNERS, { test: "jest --config=a.json -i --roots=src" }, "test");
  const args = ["cart", "-c", "b.json", "--maxWorkers=2"];
  expect(scripted.argsWith(args)).toEqual([...args, "--roots=src"]);
});
