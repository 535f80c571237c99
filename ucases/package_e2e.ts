// The package as a new user gets it.
import { cpSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { installed } from "../scripts/installed.mjs";
import { execute, REPOSITORY } from "./support/cli.ts";
import { commit, git } from "./support/git.ts";
import { scratch, writeTree } from "./support/scratch.ts";

async function succeeds(cwd: string, command: string, ...args: string[]) {
  const { status, stdout, stderr } = await execute(command, args, { cwd });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

/** The shop example, in a folder whose name has spaces, with Proofline installed from `source`. */
async function shopWith(source: string) {
  const root = join(scratch({}, installed("vitest@4")), "my first shop");
  mkdirSync(root);
  for (const each of ["src", "ucases"])
    cpSync(join(REPOSITORY, "examples/shop", each), join(root, each), { recursive: true });
  writeTree(root, { "package.json": '{ "type": "module", "scripts": { "test": "vitest run" } }' });
  await succeeds(root, "npm", "install", "--save-dev", "--prefer-offline", "--no-audit", "--no-fund", source);
  return root;
}

async function expectToWorkIn(root: string) {
  const { status, stdout } = await execute("npx", ["--no", "--", "proofline", "run"], { cwd: root });
  expect([status, stdout]).toEqual([1, expect.stringMatching(/off-target[\s\S]*VERDICT: FAIL\n$/)]);
  expect(existsSync(join(root, "reports/proofline/index.html"))).toBe(true);
}

test("a packed tarball gives the command, the API with its types, and the config's schema", async () => {
  const folder = scratch();
  // From a copy: packing builds, and other tests are using dist/.
  const copy = scratch();
  for (const each of ["dist", "docs", "README.md", "LICENSE"])
    cpSync(join(REPOSITORY, each), join(copy, each), { recursive: true });
  cpSync(join(REPOSITORY, "package.json"), join(copy, "package.json"));
  await succeeds(copy, "npm", "pkg", "delete", "scripts.prepare");
  await succeeds(copy, "npm", "pack", "--pack-destination", folder);
  const root = await shopWith(join(folder, readdirSync(folder)[0]));
  await expectToWorkIn(root);

  writeTree(root, {
    "use.mjs": `import { report, run } from "proofline";
import schema from "proofline/config.schema.json" with { type: "json" };
const [ran, read] = [await run({ args: ["isExpired"] }), await report(["reports/proofline/evidence.json.gz"])];
console.log(ran.verdict, read.verdict, schema.type);`,
    "use.mts": `import { type Report, run } from "proofline";
const found: Report = await run();
// @ts-expect-error: a verdict is no number
export const verdict: number = found.verdict;`,
  });
  expect(await succeeds(root, process.execPath, "use.mjs")).toBe("PASS FAIL object\n");
  const tsc = join(REPOSITORY, "node_modules/typescript/bin/tsc");
  await succeeds(
    root,
    process.execPath,
    tsc,
    "--noEmit",
    "--strict",
    "--skipLibCheck",
    "--module",
    "nodenext",
    "use.mts",
  );
});

test("a local git URL builds on install, and works", async () => {
  const source = join(scratch(), "proofline source");
  for (const path of git(REPOSITORY, "ls-files", "--cached", "--others", "--exclude-standard").split("\n")) {
    if (existsSync(join(REPOSITORY, path))) cpSync(join(REPOSITORY, path), join(source, path));
  }
  git(source, "init", "--quiet");
  commit(source);
  await expectToWorkIn(await shopWith(`git+${pathToFileURL(source)}`));
});
