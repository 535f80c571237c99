// The files that `node --test` would run. They are listed ahead, so that shards can be dealt and silence is visible.
import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { globSync, hasMagic } from "glob";

const NAMES = "{test,test-*,*[._-]test}";

function find(pattern: string, cwd: string, dot = false): string[] {
  return globSync(pattern, { cwd, dot, absolute: true, nodir: true, ignore: "**/node_modules/**" });
}

function filesIn(folder: string, major: number, stripsTypes: boolean): string[] {
  const extensions = stripsTypes ? "{js,mjs,cjs,ts,mts,cts}" : "{js,mjs,cjs}";
  const names = basename(folder) === "test" ? "*" : `{${NAMES},test/**/*}`;
  // Node 20 walks into hidden folders. Later versions match a glob, which does not.
  return find(`**/${names}.${extensions}`, folder, major < 21);
}

/** Absolute paths. With no pattern, Node's own defaults apply. */
export function testFilesOf(cwd: string, patterns: readonly string[], flags: readonly string[]): string[] {
  const major = Number.parseInt(process.versions.node, 10);
  const stripsTypes =
    flags.some((flag) => /^--experimental-(strip|transform)-types$/.test(flag)) ||
    (Boolean(Reflect.get(process.features, "typescript")) && !flags.some((flag) => /^--no-.*strip-types$/.test(flag)));
  if (patterns.length === 0) return filesIn(cwd, major, stripsTypes);
  return patterns.flatMap((pattern) => {
    const path = resolve(cwd, pattern);
    const found = statSync(path, { throwIfNoEntry: false });
    if (found) return found.isDirectory() ? filesIn(path, major, stripsTypes) : path;
    return hasMagic(pattern, { magicalBraces: true }) ? find(pattern, cwd) : [];
  });
}

/** From Node 21 on, each argument is read as a glob. */
export function asArgument(path: string): string {
  const plain = path.startsWith("-") ? `./${path}` : path;
  return Number.parseInt(process.versions.node, 10) < 21 ? plain : plain.replace(/[*?[(]/g, "[$&]");
}
