import { join } from "node:path";
import { expect, test } from "vitest";
import { resolveScopeOfPaths } from "../../../../../src/mutate/plan/scope.ts";
import { scratch } from "../../../../support/scratch.ts";

const SOURCES = ["lib/[id].ts", "lib/a.ts", "lib/deep/b.ts", "library/c.ts"];
const root = scratch(Object.fromEntries([...SOURCES, "lib/a.test.ts"].map((path) => [path, ""])));
const chosen = (...given: string[]) => SOURCES.filter(resolveScopeOfPaths(root, given, SOURCES).hasFile);

test("files, folders and globs choose source files", () => {
  expect(chosen("./lib/")).toEqual(SOURCES.slice(0, 3));
  expect(chosen("lib/[id].ts", join(root, "library/c.ts"))).toEqual(["lib/[id].ts", "library/c.ts"]);
  expect(chosen("**/{a,b}.ts")).toEqual(["lib/a.ts", "lib/deep/b.ts"]);
});

test("a path that names no source is refused, not taken as nothing to do", () => {
  expect(() => chosen("lib/typo.ts")).toThrow("lib/typo.ts matches no source file");
  expect(() => chosen("lib/a.test.ts")).toThrow(
    "holds no JavaScript, TypeScript, Vue, Svelte or Lua that counts as source",
  );
});
