import { expect, test } from "vitest";
import { setup } from "../../../../../src/runners/jest/setup.ts";
import { additionsBy } from "../../../../support/owner-pattern.ts";

const additionsTo = additionsBy("jest", setup);
const OWNERS = "<rootDir>/ucases/**/*_unit.?(c|m)[jt]s?(x)";
const REGEX = "/ucases/.*_unit\\.[cm]?[jt]sx?$";
const to = (jest, version = "^30") =>
  additionsTo({ "package.json": JSON.stringify({ jest, devDependencies: { jest: version } }) });
const edited = (...given) => JSON.parse(to(...given)[0].text).jest;

test("keeps the default patterns of the project's own version", () => {
  expect(edited({}, "^29.7.0").testMatch).toEqual([
    "**/__tests__/**/*.[jt]s?(x)",
    "**/?(*.)+(spec|test).[jt]s?(x)",
    OWNERS,
  ]);
  expect(edited({ preset: "ts-jest" }).testMatch).toEqual([
    "**/__tests__/**/*.?([mc])[jt]s?(x)",
    "**/?(*.)+(spec|test).?([mc])[jt]s?(x)",
    OWNERS,
  ]);
});

test.each([
  [{ testMatch: ["a"] }, { testMatch: ["a", OWNERS] }],
  [{ testRegex: ["spec"] }, { testRegex: ["spec", REGEX] }],
  [
    { testMatch: ["a"], roots: ["<rootDir>/src"] },
    { testMatch: ["a", OWNERS], roots: ["<rootDir>/src", "<rootDir>/ucases"] },
  ],
  [
    { rootDir: "src", testRegex: "spec" },
    { rootDir: "src", testRegex: ["spec", REGEX], roots: ["<rootDir>", "<rootDir>/../ucases"] },
  ],
  [
    { projects: [{ testMatch: ["a"] }, { testMatch: ["b"] }] },
    { projects: [{ testMatch: ["a", OWNERS] }, { testMatch: ["b"] }] },
  ],
])("takes owner files into %j", (before, after) => {
  expect(edited(before)).toEqual(after);
});

test("makes the folder that it names as a root", () => {
  expect(to({ roots: ["src"] }).map(({ path }) => path)).toEqual(["package.json", "ucases/.gitkeep"]);
});

test("says what to add where a preset may bring patterns of its own", () => {
  expect(to({ preset: "../../jest.preset.js" })).toEqual([
    { path: "package.json", what: expect.stringContaining("testMatch") },
  ]);
});
