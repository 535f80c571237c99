// What a file is, by its path alone.

import picomatch from "picomatch";
import type { Config, Rules } from "../model/config.ts";
import { isComponent } from "./javascript/component.ts";

type Conventions = Rules["conventions"];

const JAVASCRIPT = /\.([cm]?[jt]s|[jt]sx)$/;
const OTHER_LANGUAGE =
  /\.(lua|py|go|rb|php|java|kt|scala|groovy|cs|fs|c|cc|cpp|cxx|s|m|mm|rs|swift|dart|exs?|erl|pl|pm)$/;
/** These compile to JavaScript, and we have no parser for them. */
const COMPILES_TO_JAVASCRIPT = /\.(astro|marko|riot|g[jt]s|coffee|civet|imba|elm|res|purs|cljs)$/;
const DECLARATIONS = /\.d\.([^./]+\.)?[cm]?ts$/;

const TEST_NAME = /(^|\/)(conftest|[^/]*[._](test|spec)(-d)?|[^/]*\.(e2e|cy|tst))\.[^./]+$/;
/** `test-runner.js` and `type-spec.ts` are as likely product code, so in JavaScript these count only outside `src/`. */
const LOOSE_TEST_NAME = /(^|\/)(test[_-][^/]*|tests?|[^/]*-(test|spec))\.[^./]+$/;
const JVM_TEST_NAME = /[a-z\d](Tests?|Spec)\.(java|kt|scala|groovy|cs|php|swift)$/;
const TEST_FOLDER = /(^|\/)(tests?|__tests__|__mocks__|__fixtures__|__snapshots__|testdata|test-d)\//;
const TEST_SUPPORT =
  /(^|\/)(setup-?tests?|tests?[.-]?(setup|utils|helpers?)|[^/]*\.(stories|bench|fixtures?))\.[^./]+$/i;

/** These names are also plausible for product code, as `src/build/` or `src/spec/` is, so they count only outside `src/`. */
const SIDE_FOLDERS = new Set([
  ...["dist", "build", "out", "target", "coverage", "reports", "vendor", "venv", "storybook-static"],
  ...["spec", "specs", "e2e", "cypress", "fixtures", "bench", "benchmark", "benchmarks"],
]);
const SOURCE_FOLDERS = new Set(["src", "lib", "app", "source"]);
/** At a project's top, where they are seldom the product. Name them in `sources.include` where they are. */
const TOP_FOLDERS = /^(examples?|docs?)\//;
const TOOL_CONFIG =
  /(^|\/)([^/]*\.(config|conf)(\.[^./]+)?|(vitest|jest)\.[^/]+|gulpfile|gruntfile|bench(marks?)?)\.[^./]+$/i;
const GENERATED = /\.min\.[cm]?js$|(^|\/)\.[^/]|(^|\/)(node_modules|__pycache__|site-packages)\//;

export function isJavaScript(path: string): boolean {
  return JAVASCRIPT.test(path) && !DECLARATIONS.test(path);
}

/** Whether our own parser reads it: JavaScript, TypeScript, or a component with such scripts. */
export function hasScript(path: string): boolean {
  return isJavaScript(path) || isComponent(path);
}

/** Whether the path names a file of tests, as against one that only supports them. */
export function isTestFile(path: string, { folder, suffix }: Conventions): boolean {
  const stem = path.replace(/\.[^./]+$/, "");
  if (`/${path}`.includes(`/${folder}/`) && stem.endsWith(suffix)) return true;
  // Go compiles any other file into its package, be it `test_helpers.go` or `pod_spec.go`.
  if (path.endsWith(".go")) return path.endsWith("_test.go");
  const isInSource = hasScript(path) && path.split("/").some((each) => SOURCE_FOLDERS.has(each));
  return TEST_NAME.test(path) || (!isInSource && LOOSE_TEST_NAME.test(path)) || JVM_TEST_NAME.test(path);
}

/** Whether the file is a test, or lives among them. */
export function isTestPath(path: string, conventions: Conventions): boolean {
  if (`/${path}`.includes(`/${conventions.folder}/`)) return true;
  return isTestFile(path, conventions) || TEST_FOLDER.test(path) || TEST_SUPPORT.test(path);
}

function isSourceByDefault(path: string): boolean {
  if (GENERATED.test(path) || TOP_FOLDERS.test(path)) return false;
  // Go keeps no build output among its source, and a package may have any name. It passes over what starts with `_`.
  if (path.endsWith(".go")) return !/(^|\/)(_|vendor\/)/.test(path);
  for (const folder of path.split("/").slice(0, -1)) {
    if (SOURCE_FOLDERS.has(folder)) return true;
    if (SIDE_FOLDERS.has(folder)) return false;
  }
  return !TOOL_CONFIG.test(path);
}

type Matcher = (path: string) => boolean;
const matchers = new WeakMap<readonly string[], Matcher>();

/** A folder's name stands for all in it. */
function matcherOf(globs: readonly string[]): Matcher {
  const patterns = (): string[] => globs.filter(Boolean).flatMap((glob) => [glob, `${glob.replace(/\/$/, "")}/**`]);
  const matcher = matchers.get(globs) ?? picomatch(patterns(), { dot: true });
  matchers.set(globs, matcher);
  return matcher;
}

/** Whether the file would be product code, if it is code at all. */
export function isProduct(path: string, { sources, conventions }: Pick<Config, "sources" | "conventions">): boolean {
  const { include, exclude } = sources;
  if (isTestPath(path, conventions)) return false;
  return (include ? matcherOf(include)(path) : isSourceByDefault(path)) && !matcherOf(exclude)(path);
}

/** Whether the file is product code, in any language. Tests never are, whatever `sources.include` says. */
export function isSourcePath(path: string, config: Pick<Config, "sources" | "conventions">): boolean {
  return (hasScript(path) || OTHER_LANGUAGE.test(path)) && isProduct(path, config);
}

/** Whether the file is product code that a JavaScript runner's probes cannot measure. */
export function isUnmeasurable(path: string, config: Pick<Config, "sources" | "conventions">): boolean {
  if (COMPILES_TO_JAVASCRIPT.test(path)) return isProduct(path, config);
  return !hasScript(path) && isSourcePath(path, config);
}

/** Whether the config's own globs keep the file, whatever its language. */
export function isChosen(path: string, { include, exclude }: Config["sources"]): boolean {
  return (!include || matcherOf(include)(path)) && !matcherOf(exclude)(path);
}
