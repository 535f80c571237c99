// The hunks ignore line ends, so a change of them is said beside the file's name.
import type { ChangedFile } from "../../model/diff.ts";
import { tryGit } from "../../system/git.ts";
import { decodeText } from "../../system/text.ts";

type LineEnds = NonNullable<ChangedFile["lineEnds"]>;

export interface Rewritten {
  path: string;
  before?: Buffer;
  after?: Buffer;
}

function lineEndsOf(bytes: Buffer | undefined): LineEnds | undefined {
  const text = bytes ? decodeText(bytes) : "";
  const hasLf = /(?<!\r)\n/.test(text);
  if (text.includes("\r\n")) return hasLf ? "mixed" : "CRLF";
  return hasLf ? "LF" : undefined;
}

/** By path, the new line ends of the files in `folder` that had others. Those that git turns back on commit are none. */
export function readNewLineEnds(folder: string, files: readonly Rewritten[]): Map<string, LineEnds> {
  const turned = files.flatMap(({ path, before, after }): [string, LineEnds][] => {
    const old = lineEndsOf(before);
    const now = lineEndsOf(after);
    return old && now && old !== now ? [[path, now]] : [];
  });
  if (turned.length === 0) return new Map();
  const readIds = (...flags: string[]): string[] =>
    tryGit(folder, ["hash-object", ...flags, "--", ...turned.map(([path]) => path)])?.split("\n") ?? [];
  const stored = readIds();
  const raw = readIds("--no-filters");
  return new Map(turned.filter((_, at) => raw[at] !== undefined && raw[at] === stored[at]));
}
