// A hunk as numbered rows. The browser bundles this file too.
import type { ChangedFile, Hunk } from "../model/diff.ts";
import { digestOf } from "./fingerprint.ts";

export interface DiffRow {
  sign: "+" | "-" | " ";
  text: string;
  /** Its number at the base. For an added line, that of the base's next line. */
  was: number;
  /** Its number now. For a removed line, that of the next line. */
  at: number;
}

export function rowsOf({ before, after, lines }: Hunk): DiffRow[] {
  let was = before;
  let at = after;
  return lines.map((line) => {
    const sign = line[0] === "+" || line[0] === "-" ? line[0] : " ";
    return { sign, text: line.slice(1), was: sign === "+" ? was : was++, at: sign === "-" ? at : at++ };
  });
}

/** Names a file's change as a whole, for a mark. A further edit of its text gives another key. */
export function editKey({ path, status, hash, hunks }: ChangedFile): string {
  return digestOf([path, status, hash ?? hunks.flatMap(({ lines }) => lines).join("\n")].join("\0"));
}

/** A key for each run of removed lines, by the base's number of its first. The base does not move as the branch does. */
export function removedRuns({ path, hunks }: ChangedFile): Map<number, string> {
  const runs = new Map<number, string[]>();
  let open: string[] | undefined;
  for (const { sign, text, was } of hunks.flatMap(rowsOf)) {
    if (sign !== "-") open = undefined;
    else if (open) open.push(text);
    else {
      open = [text];
      runs.set(was, open);
    }
  }
  return new Map([...runs].map(([was, texts]) => [was, digestOf([path, was, ...texts].join("\0"))]));
}
