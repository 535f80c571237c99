import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import { reportOf } from "../support/cli.ts";
import { json, outcomesOf, withJest30 } from "../support/projects.ts";
import { scratch } from "../support/scratch.ts";

function packageOf(folder: string, name: string, manifest: object, imports: string, isModule: boolean) {
  const load = isModule
    ? `import { ${name} } from "../../../src/it.js";`
    : `const { ${name} } = require("../../../src/it.js");`;
  return {
    [`${folder}package.json`]: json({ ...manifest, ...(isModule && { type: "module" }) }),
    [`${folder}src/it.js`]: `${isModule ? "export " : ""}function ${name}() {\n  return 1;\n}\n${isModule ? "" : `exports.${name} = ${name};`}`,
    [`${folder}ucases/src/it/${name}_unit.js`]: `${imports}\n${load}\ntest("${name}", () => { if (${name}() !== 1) throw new Error(); });`,
  };
}

let root: string;
beforeAll(() => {
  const vitest = 'import { test } from "vitest";';
  const script = "vitest run --config a.config.js && vitest run -c b.config.js";
  root = scratch(
    {
      ...packageOf("", "top", { workspaces: ["libs/*"], scripts: { test: script } }, vitest, true),
      "a.config.js": 'export default { test: { globals: true, include: ["**/*.test.js"] } };',
      "b.config.js": 'export default { test: { include: ["ucases/**/*_unit.js"] } };',
      "test/global.test.js": 'import { top } from "../src/it.js";\ntest("global", () => expect(top()).toBe(1));',
      ...packageOf("libs/j/", "jested", { jest: { transform: {} } }, "", false),
      "libs/j/it.test.js": 'test("jest only", () => expect(jest.fn(require("./src/it").jested)()).toBe(1));',
      ...packageOf("libs/n/", "native", {}, 'const { test } = require("node:test");', false),
      ...packageOf("examples/demo/", "demo", {}, vitest, true),
    },
    installed("vitest@4"),
  );
  mkdirSync(join(root, "libs/j/node_modules"));
  symlinkSync(join(withJest30(), "node_modules/jest"), join(root, "libs/j/node_modules/jest"), "junction");
});

test("a monorepo with three runners gives one report, in which each file ran once and the example not at all", async () => {
  const { report, status, stderr } = await reportOf(root, ["run"]);
  expect(report.tests.map(({ name, outcome, entered }) => [name, outcome, entered.length]).sort()).toEqual(
    ["global", "jest only", "jested", "native", "top"].map((name) => [name, "passed", 1]),
  );
  expect([status, report.findings, report.totals.functions.measured]).toEqual([0, [], 3]);
  expect(stderr).toContain("Runner: jest in libs/j/ (package.json)");
});

test("a path among the arguments goes to its own package alone", async () => {
  const { report, stderr } = await reportOf(root, ["run", "--", "libs/j/it.test.js"]);
  expect(outcomesOf(report)).toEqual({ "jest only": "passed" });
  expect(stderr).not.toContain("Runner: vitest");
});

test("a project with no test at all is inconclusive, and its source is not run", async () => {
  const { report, status } = await reportOf(scratch({ "src/a.js": "export const a = () => 1;" }), ["run"]);
  expect([status, report.totals.functions["not-run"]]).toEqual([3, 1]);
});
