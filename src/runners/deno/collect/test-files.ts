// The files that `deno test` would run. They are listed ahead, so that shards can be dealt and silence is visible.

import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { globSync } from "glob";
import picomatch from "picomatch";
import { isJavaScript } from "../../../source/kinds.ts";
import { relativePath, slashed } from "../../../system/paths.ts";
import type { ConfigsOf } from "../config.ts";

const NAMED_AS_TEST = /(^|[/_.])test\.[^./]+$|\/__tests__\//;

const isGlob = (pattern: string): boolean => /[*?]/.test(pattern);

/** A path stands for all below it. Only `*` and `?` are special to Deno. */
function matches(folder: string, pattern: string, file: string): boolean {
  const whole = slashed(resolve(folder, pattern));
  const path = slashed(file);
  if (!isGlob(pattern)) return path === whole || path.startsWith(`${whole}/`);
  const glob = whole.replace(/[[\](){}!+@]/g, "\\$&");
  return picomatch.isMatch(path, [glob, `${glob}/**`], { dot: true });
}

/** The last pattern that matches decides, and `!` takes a file back in. */
function isListed(folder: string, patterns: readonly string[], file: string): boolean {
  const last = patterns.findLast((pattern) => matches(folder, pattern.replace(/^!/, ""), file));
  return last !== undefined && !last.startsWith("!");
}

/** Deno passes over these even where they are named. */
export function isExcluded(file: string, configsOf: ConfigsOf, cwd: string, ignored: string[]): boolean {
  if (isListed(cwd, ignored, file)) return true;
  return configsOf(dirname(file)).some(
    ({ folder, exclude = [], test, vendor }) =>
      isListed(folder, [...exclude, ...(test?.exclude ?? [])], file) ||
      (vendor === true && matches(folder, "vendor", file)),
  );
}

function scripts(pattern: string, cwd: string): string[] {
  const ignore = ["**/node_modules/**", "**/.git/**"];
  return globSync(pattern, { cwd, dot: true, absolute: true, nodir: true, ignore }).filter((file) =>
    isJavaScript(file),
  );
}

function filesAt(cwd: string, pattern: string): string[] {
  const path = resolve(cwd, pattern);
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) return isGlob(pattern) ? scripts(pattern, cwd) : [];
  return found.isDirectory()
    ? scripts("**", path).filter((file) => NAMED_AS_TEST.test(`/${relativePath(cwd, file)}`))
    : [path];
}

/** Absolute paths. With none given, each config's `test.include` holds for the files below it. */
export function denoTestFiles(cwd: string, paths: readonly string[], configsOf: ConfigsOf): string[] {
  if (paths.length > 0) return paths.flatMap((pattern) => filesAt(cwd, pattern));
  return scripts("**", cwd).filter((file) => {
    const isNamed = NAMED_AS_TEST.test(`/${relativePath(cwd, file)}`);
    const config = configsOf(dirname(file)).find((each) => each.test?.include);
    if (!config) return isNamed;
    const include = config.test?.include ?? [];
    const isExact = (pattern: string): boolean =>
      picomatch.isMatch(slashed(file), slashed(resolve(config.folder, pattern)), { dot: true });
    return isListed(config.folder, include, file) && (isNamed || include.some(isExact));
  });
}
