import { expect, test } from "vitest";
import { scriptedArguments } from "../../../../../src/runners/node/script.ts";
import { scratch } from "../../../../support/scratch.ts";

const project = (scripts: object) => scratch({ "package.json": JSON.stringify({ scripts }) });

test("finds node --test behind a coverage tool, and drops its reporter", () => {
  const root = project({ test: "c8 --all node --import tsx --test --test-reporter spec 'test/**/*.ts'" });
  expect(scriptedArguments(root)).toEqual({ flags: ["--import=tsx"], patterns: ["test/**/*.ts"], env: {} });
});

test("does not hand Node the words of a command substitution", () => {
  const { flags, patterns } = scriptedArguments(project({ test: "node --test $(find src -name '*.test.js')" }));
  expect([flags, patterns]).toEqual([[], ["**/*.{test,spec}.?([cm])[jt]s?(x)"]]);
});
