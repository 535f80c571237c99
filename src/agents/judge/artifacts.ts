import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { globSync } from "glob";
import { UsageError } from "../../model/errors.ts";
import type { Round } from "../../model/opinion.ts";
import { slashed } from "../../system/paths.ts";

/** The content of each file, by its path in the reviewer's folder. */
export type Artifacts = Map<string, Buffer>;

const MOST_BYTES = 512 << 20;

/** A link is followed only where it is named itself: one inside a folder could lead to the code. */
function filesFor(root: string, given: string): { path: string; base: string }[] {
  const path = resolve(root, given);
  if (existsSync(path) && statSync(path).isFile()) return [{ path, base: dirname(path) }];
  const [pattern, cwd] = existsSync(path) ? ["**", path] : [given, root];
  const found = globSync(pattern, { cwd, withFileTypes: true, ignore: "**/node_modules/**" });
  return found.filter((entry) => entry.isFile()).map((entry) => ({ path: entry.fullpath(), base: dirname(path) }));
}

/** Reads them as they are now. Nothing under `saved`, where the earlier rounds are, is ever among them. */
export function readArtifacts(root: string, named: readonly string[], saved: string): Artifacts {
  const artifacts: Artifacts = new Map();
  let bytes = 0;
  for (const given of named) {
    const files = filesFor(root, given).filter(({ path }) => !path.startsWith(saved + sep));
    if (files.length === 0) throw new UsageError(`The artifact ${given} matches no file in ${root}. Make it first.`);
    for (const { path, base } of files.sort((a, b) => (a.path < b.path ? -1 : 1))) {
      const choices = [relative(root, path), relative(base, path)];
      const name = choices.find((each) => !each.startsWith(`..${sep}`) && !isAbsolute(each)) ?? basename(path);
      bytes += statSync(path).size;
      if (bytes > MOST_BYTES) throw new UsageError(`With ${given}, the artifacts pass 512 MB. Name fewer.`);
      const key = slashed(name);
      const content = readFileSync(path);
      if (artifacts.get(key)?.equals(content) === false)
        throw new UsageError(`Two artifacts are named ${key}. Rename one.`);
      artifacts.set(key, content);
    }
  }
  return artifacts;
}

export function writeArtifacts(folder: string, artifacts: Artifacts): void {
  for (const [path, content] of artifacts) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

export function listOf(artifacts: Artifacts): Round["artifacts"] {
  const hashOf = (content: Buffer): string => createHash("sha256").update(content).digest("hex").slice(0, 32);
  return [...artifacts].map(([path, content]) => ({ path, hash: hashOf(content), bytes: content.length }));
}
