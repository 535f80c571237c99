import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { installed } from "../../scripts/installed.mjs";
import { execute, proofline, REPOSITORY } from "../support/cli.ts";
import { git, repository } from "../support/git.ts";
import { scratch } from "../support/scratch.ts";

const leaking = (mocker) => `const box = { size: () => 1 };
test("spies", () => { ${mocker}.spyOn(box, "size").mockReturnValue(2); });
test("is left alone", () => { expect(box.size()).toBe(1); });
`;
const CART = "export class Cart {\n  add(): number {\n    return 1;\n  }\n}\n";

test("after init, Vitest restores mocks in inline projects and in those with a folder, and runs what new wrote", async () => {
  const packages = installed("vitest@4");
  const spec = `import { expect, test, vi } from "vitest";\n${leaking("vi")}`;
  const root = scratch(
    {
      "package.json": '{"type":"module"}',
      "vitest.config.ts":
        'export default {\n  test: {\n    projects: ["packages/*", { test: { include: ["*.test.ts", "ucases/**/*_unit.ts"] } }],\n  },\n};\n',
      "a.test.ts": spec,
      "packages/b/b.test.ts": spec,
      "src/cart.ts": CART,
    },
    packages,
  );
  const vitest = async () => {
    const { stdout } = await execute(
      process.execPath,
      [join(packages, "node_modules/vitest/vitest.mjs"), "run", "--reporter=json"],
      { cwd: root },
    );
    return JSON.parse(stdout);
  };
  expect(await vitest()).toMatchObject({ numFailedTests: 2 });
  expect((await proofline(["init"], { cwd: root })).status).toBe(0);
  expect((await proofline(["new", "src/cart.ts", "Cart.add"], { cwd: root })).stdout).toContain(
    "ucases/src/cart/Cart.add_unit.ts",
  );
  expect(await vitest()).toMatchObject({ numFailedTests: 0, numPassedTests: 4, numTodoTests: 1 });
});

test("after init, Jest restores mocks", async () => {
  const packages = installed("jest@30");
  const root = scratch(
    { "package.json": '{\n  "jest": {\n    "transform": {}\n  }\n}\n', "a.test.js": leaking("jest") },
    packages,
  );
  const jest = () => execute(process.execPath, [join(packages, "node_modules/jest/bin/jest.js")], { cwd: root });
  expect((await jest()).status).toBe(1);
  await proofline(["init"], { cwd: root });
  expect((await jest()).status).toBe(0);
});

test("init writes a config that the published schema accepts, and changes nothing the second time", async () => {
  const root = repository({ ".gitignore": "dist", "package.json": '{"devDependencies":{"vitest":"4"}}' });
  const read = (folder, path) => readFileSync(join(folder, path), "utf8");
  await proofline(["init", "--claude"], { cwd: root });
  const schema = z.fromJSONSchema(JSON.parse(read(REPOSITORY, "dist/config.schema.json")));
  const configs = [JSON.parse(read(root, "proofline.config.json")), {}, { thresholds: { lines: 1 } }];
  expect(configs.map((config) => schema.safeParse(config).success)).toEqual([true, true, false]);
  expect(read(root, ".gitignore")).toMatch(/^dist\nreports\/proofline\/\n/);
  expect(read(root, ".claude/settings.json")).toContain("pre-tool");

  git(root, "add", "--all");
  expect((await proofline(["init", "--claude"], { cwd: root })).status).toBe(0);
  expect(git(root, "diff", "--name-only")).toBe("");
});

test("new starts a package's own ucases, never replaces a file, and suggests a name", async () => {
  const root = scratch({ "packages/a b/package.json": "{}", "packages/a b/src/cart.ts": CART });
  const start = (name) => proofline(["new", "packages/a b/src/cart.ts", name], { cwd: root });
  expect((await start("Cart.add")).stdout).toContain("packages/a b/ucases/src/cart/Cart.add_unit.ts");
  expect(await start("Cart.add")).toMatchObject({ status: 2, stderr: expect.stringContaining("exists already") });
  expect(await start("add")).toMatchObject({ status: 2, stderr: expect.stringContaining("Did you mean Cart.add?") });
});
