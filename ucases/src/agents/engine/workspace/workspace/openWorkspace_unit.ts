import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openWorkspace, type WorkspaceOptions } from "../../../../../../src/agents/engine/workspace/workspace.ts";
import { git, repository } from "../../../../../support/git.ts";
import { scratch, writeTree } from "../../../../../support/scratch.ts";

function open(root: string, options?: WorkspaceOptions) {
  const workspace = openWorkspace(root, join(root, "out"), options);
  onTestFinished(workspace.close);
  const sh = (line: string) => execSync(line, { cwd: workspace.root, encoding: "utf8" }).trim();
  return { ...workspace, sh, listed: () => workspace.changes().map(({ status, path }) => `${status} ${path}`) };
}

test("it holds the working tree as it is now, with its packages, and is gone once closed", () => {
  const root = repository({
    ".gitignore": ".env\nnode_modules\n",
    "a.js": "old",
    "gone.js": "",
    "fix/node_modules/f": "f",
  });
  git(root, "add", "--force", "fix");
  writeTree(root, { "a.js": "edited", "new.js": "new", ".env": "env", "node_modules/p/i.js": "p", "out/log": "" });
  rmSync(join(root, "gone.js"));
  const workspace = open(root);
  expect(workspace.sh("cat a.js new.js .env node_modules/p/i.js fix/node_modules/f")).toBe("editednewenvpf");
  expect(workspace.sh("ls; git status --short").split("\n")).toEqual(["a.js", "fix", "new.js", "node_modules"]);
  workspace.close();
  expect(existsSync(workspace.top)).toBe(false);
  expect(readFileSync(join(root, "node_modules/p/i.js"), "utf8")).toBe("p");
});

test("hidden tests and what is left out are in no file, link or object of git", () => {
  const lock = JSON.stringify({ formatVersion: 1, patterns: [{ glob: "hidden/**", hidden: true }], files: {} });
  const root = repository({
    ".gitignore": "*.gen\n",
    "proofline.lock": lock,
    "hidden/a.js": "SECRET",
    "b.md": "SECRET",
  });
  writeTree(root, { "hidden/b.gen": "SECRET", "hidden/new.js": "SECRET" });
  symlinkSync(join(root, "hidden/a.js"), join(root, "link"));
  symlinkSync("..", join(root, "above"));
  const { sh } = open(root, { leaveOut: (path) => path === "b.md" });
  const all = sh("git cat-file --batch-all-objects --batch; find . -type f -exec cat {} +; cat link 2>&1; ls");
  expect(all).toContain("formatVersion");
  expect(all).not.toMatch(/SECRET|above/);
});

test("a damaged lock is refused, as it may hide tests", () => {
  expect(() => open(scratch({ "proofline.lock": "{" }))).toThrow("proofline.lock cannot be read");
});

test("changes are found whatever the agent does to git or to a file's time, and can be undone", () => {
  const root = repository({ ".gitignore": "*.gen\ncoverage/\n", "a.js": "1", "b.js": "2", "d/c.js": "3", "x.sh": "" });
  const workspace = open(root);
  const visit = workspace.visit();
  workspace.sh("cp -p a.js a.gen; printf 9 > a.js; touch -r a.gen a.js; git update-index --assume-unchanged a.js");
  workspace.sh(`rm -r b.js d; ln -s ${root}/d d; chmod +x x.sh; echo > ../above.js; git config core.fsmonitor evil`);
  workspace.sh("mkdir -p node_modules/.vite coverage; echo > node_modules/.vite/cache; echo > coverage/lcov.info");
  expect(visit.finish().map(({ status, path }) => `${status} ${path}`)).toEqual([
    "added ../above.js",
    "added a.gen",
    "changed a.js",
    "removed b.js",
    "added d",
    "removed d/c.js",
    "changed x.sh",
  ]);
  expect(workspace.sh("cat .git/config; ls -A . node_modules")).not.toMatch(/evil|coverage|\.vite/);
  workspace.reset((path) => path !== "a.gen");
  expect(workspace.listed()).toEqual(["added a.gen"]);
  expect(workspace.sh("cat a.js b.js d/c.js")).toBe("123");
  expect(git(root, "status", "--short")).toBe("");
});

test("a write that reaches the user's tree or packages through a link is seen, and a link within the tree stays within", () => {
  const shared = scratch({ "s.js": "" });
  const root = repository({ "a.js": "1", "b.js": "2", "node_modules/p/i.js": "p" });
  symlinkSync(join(root, "a.js"), join(root, "alias.js"));
  symlinkSync(shared, join(root, "node_modules/shared"));
  const workspace = open(root);
  const changedOutside = workspace.visit().watchOutside();
  workspace.sh("echo x > alias.js");
  expect([changedOutside(), workspace.listed()]).toEqual([[], ["changed a.js"]]);
  workspace.sh("echo x > node_modules/p/i.js; echo x > node_modules/p/../../b.js; echo x > node_modules/shared/s.js");
  expect(
    changedOutside()
      .map((path) => join(root, path))
      .sort(),
  ).toEqual([join(root, "b.js"), join(root, "node_modules/p/i.js"), join(shared, "s.js")].sort());
});

test("in a monorepo, a package leads to the copy of its neighbour, and a write to a lent file is seen", () => {
  const top = repository({ "app/package.json": "{}", "lib/i.js": "lib", "node_modules/p/i.js": "p" });
  symlinkSync("../lib", join(top, "node_modules/lib"));
  const workspace = open(join(top, "app"));
  expect(realpathSync(join(workspace.top, "node_modules/lib"))).toBe(join(workspace.top, "lib"));
  const changedOutside = workspace.visit().watchOutside();
  workspace.sh("echo x > ../node_modules/lib/i.js");
  expect([changedOutside(), workspace.listed()]).toEqual([[], ["changed ../lib/i.js"]]);
  workspace.sh("echo x > ../node_modules/p/i.js");
  expect(changedOutside()).toContain("../node_modules/p/i.js");
});

test("another run's report and a log of our output are no change outside, while a new file and a git hook are", () => {
  const root = writeTree(repository({ "a.js": "1" }), { "runs/b/agent/events.jsonl": "", "runs/b/report.json": "" });
  const workspace = open(root);
  const changedOutside = workspace.visit().watchOutside();
  writeTree(root, { "runs/b/agent/events.jsonl": "{}", "runs/b/index.html": "", "run.log": "" });
  writeTree(root, { "b.js": "", ".git/hooks/pre-commit": "" });
  expect([workspace.sh("ls"), changedOutside()]).toEqual(["a.js", [".git/hooks/pre-commit", "b.js"]]);
});

test("a workspace that was swapped for a link to the project is undone without harm to the project", () => {
  const root = repository({ "a.js": "1" });
  const head = git(root, "rev-parse", "HEAD");
  const workspace = open(root);
  const visit = workspace.visit();
  rmSync(workspace.top, { recursive: true });
  symlinkSync(root, workspace.top);
  visit.finish();
  visit.undo();
  expect([git(root, "rev-parse", "HEAD"), git(root, "status", "--short"), workspace.listed()]).toEqual([head, "", []]);
});

test("a project outside git is copied too, and an empty workspace holds nothing", () => {
  const root = scratch({ "src/a.js": "a", "node_modules/p/i.js": "p" });
  mkdirSync(join(root, "out"));
  expect(open(root).sh("cat src/a.js node_modules/p/i.js")).toBe("ap");
  expect(open(root, { empty: true }).sh("ls -A")).toBe("");
});
