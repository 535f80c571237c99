// Go links whole packages, so a change to Go source reaches a test through the folder that the file is in.
import { posix } from "node:path";
import picomatch from "picomatch";
import type { Files } from "./references.ts";

/** The Go files of its folder, with those that build constraints leave out. */
export function goFilesBeside(path: string, paths: Iterable<string>): string[] {
  return [...paths].filter((each) => each.endsWith(".go") && posix.dirname(each) === posix.dirname(path));
}

/** It is named like a test file, and holds only what the others share. */
export function isGoHelper(path: string, { text }: Files): boolean {
  return path.endsWith("_test.go") && !/^func (Test(?!Main\()|Fuzz|Example)/m.test(text(path) ?? "");
}

/** A Go file that may embed this file or read it. No run shows that. */
export function goUserOf(path: string, { paths, text }: Files): string | undefined {
  const ending = posix.extname(path) || posix.basename(path);
  function mayUse(from: string): boolean {
    const source = text(from) ?? "";
    const [first = ""] = posix.relative(posix.dirname(from), path).split("/");
    const patterns =
      (source.match(/(?<=^\s*\/\/go:embed\s).*/gm) ?? []).join(" ").match(/(?<![^\s"`])[^\s"`/]+/g) ?? [];
    const embeds =
      first !== ".." &&
      picomatch.isMatch(
        first,
        patterns.map((each) => each.replace(/^all:/, "")),
        { dot: true },
      );
    return embeds || source.includes(`${ending}"`) || source.includes(`${ending}\``);
  }
  return paths.find((from) => from.endsWith(".go") && mayUse(from));
}
