// What one folder shows of its test runner, from the plainest sign to the faintest.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Config } from "../../model/config.ts";
import type { RunnerName } from "../../model/words.ts";
import { configIn, existsAny, VITEST_WORKSPACES } from "./configs.ts";
import { manifestIn } from "./manifest.ts";
import { scriptedIn } from "./scripts.ts";

export interface Sign {
  runner: RunnerName;
  /** What was seen, for the user. */
  why: string;
  /** The folder is set up to run it. A dependency may only be there for the packages below. */
  isSetUp: boolean;
}

export const DENO_CONFIGS = ["deno.json", "deno.jsonc"];
const MOST_FILES_READ = 200;
const IMPORTS: [RunnerName, RegExp][] = [
  ["vitest", /(from|import|require)[\s(]*["']vitest["']/],
  ["jest", /(from|import|require)[\s(]*["']@jest\/globals["']|\bjest\.(mock|fn|spyOn)\(/],
  ["deno", /\bDeno\.test\b|["'](jsr:)?@std\/testing/],
  ["node", /(from|import|require)[\s(]*["']node:test["']/],
];

const onePerRunner = (signs: Sign[]): Sign[] =>
  signs.filter((sign, index) => signs.findIndex((each) => each.runner === sign.runner) === index);

function configured(folder: string): Sign[] {
  const vite = configIn(folder, ".", "vitest");
  const isForTests =
    vite?.startsWith("vitest") || (vite && /\bvitest\b/.test(readFileSync(join(folder, vite), "utf8")));
  const files: [RunnerName, string | undefined][] = [
    ["vitest", isForTests ? vite : existsAny(folder, VITEST_WORKSPACES)],
    ["jest", configIn(folder, ".", "jest")],
    ["deno", existsAny(folder, DENO_CONFIGS)],
  ];
  return files.flatMap(([runner, file]) => (file ? { runner, why: file, isSetUp: true } : []));
}

/** The signs in a folder's own files. Those of the `test` script come first, and are marked. */
function allSigns(folder: string): { inTestScript: Sign[]; others: Sign[] } {
  const { dependencies, devDependencies, scripts } = manifestIn(folder);
  const inScript = (name: string): Sign[] =>
    scriptedIn(scripts, name).map(({ runner }) => ({ runner, why: `the "${name}" script`, isSetUp: true }));
  const installed = (["vitest", "jest"] as const)
    .filter((runner) => runner in { ...dependencies, ...devDependencies })
    .map((runner) => ({ runner, why: "a dependency in package.json", isSetUp: false }));
  const others = [...configured(folder), ...Object.keys(scripts ?? {}).flatMap(inScript), ...installed];
  return { inTestScript: onePerRunner(inScript("test")), others: onePerRunner(others) };
}

/** The runners that fit a folder. What `npm test` starts settles it. */
export function signsIn(folder: string, named?: RunnerName): Sign[] {
  const { inTestScript, others } = allSigns(folder);
  const asked = [...inTestScript, ...others].find((sign) => sign.runner === named);
  return asked ? [asked] : inTestScript.length > 0 ? inTestScript : others;
}

/** Every runner that a folder shows signs of. Setting up needs no single answer, and none need be installed yet. */
export function runnersIn(folder: string, config: Config): RunnerName[] {
  if (config.runner) return [config.runner];
  const { inTestScript, others } = allSigns(folder);
  return onePerRunner([...inTestScript, ...others]).map((sign) => sign.runner);
}

/** For a folder that names no runner: what its test files import. */
export function signsInTests(root: string, testFiles: string[]): Sign[] {
  const signs = testFiles.slice(0, MOST_FILES_READ).flatMap((path) => {
    const text = readFileSync(join(root, path), "latin1");
    return IMPORTS.filter(([, pattern]) => pattern.test(text))
      .slice(0, 1)
      .map(([runner]) => ({ runner, why: path, isSetUp: false }));
  });
  return onePerRunner(signs);
}

/** For tests that use globals alone: what is installed in this folder or above it. */
export function signsInstalled(folder: string): Sign[] {
  const places = createRequire(join(folder, "package.json")).resolve.paths("jest") ?? [];
  const nearest = places
    .map((place) => (["vitest", "jest"] as const).filter((runner) => existsAny(place, [`${runner}/package.json`])))
    .find((found) => found.length > 0);
  return (nearest ?? []).map((runner) => ({ runner, why: "node_modules", isSetUp: false }));
}
