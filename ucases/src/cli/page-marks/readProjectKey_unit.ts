import { join } from "node:path";
import { expect, test } from "vitest";
import { readProjectKey } from "../../../../src/cli/page-marks.ts";
import { git } from "../../../../src/system/git.ts";
import { scratch } from "../../../support/scratch.ts";

function cloneOf(origin: string): string {
  const root = scratch({ "web/a.js": "" });
  git(root, ["init", "--quiet"]);
  git(root, ["remote", "add", "origin", origin]);
  return root;
}

test("clones of one repository share a key, and other repositories, packages and folders do not", () => {
  const ssh = cloneOf("git@example.com:acme/shop.git");
  expect(readProjectKey(cloneOf("https://ci:token@example.com/acme/shop"), "renamed")).toBe(readProjectKey(ssh, "app"));
  const roots = [ssh, join(ssh, "web"), cloneOf("git@example.com:acme/blog.git"), scratch({}), scratch({})];
  expect(new Set(roots.map((root) => readProjectKey(root, "app"))).size).toBe(5);
});
