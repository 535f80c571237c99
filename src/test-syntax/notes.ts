// What a test file says of itself in comments: waivers, and claims of ownership.
import type { Node } from "oxc-parser";
import type { Claim, Waiver } from "../model/test-evidence.ts";
import type { Parsed } from "../source/javascript/parse.ts";
import type { Declaration } from "./declarations.ts";

export interface Notes {
  waivers: Waiver[];
  claims: Claim[];
}

const WAIVER = /\bproofline-waive\b[ \t]*([\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)?[ \t]*(?::|--|—)?(.*)/;
const CLAIM = /(?:^|[\s*])@owner[ \t]+([^\s*]*#[^\s*]+|[^\s*@]*\/[^\s*]+)/;

/** Reads one comment of any language. */
export function notesIn(comment: string, firstLine: number): Notes {
  const notes: Notes = { waivers: [], claims: [] };
  comment.split("\n").forEach((text, index) => {
    const line = firstLine + index;
    const [waiver, codes = "", reason = ""] = WAIVER.exec(text) ?? [];
    if (waiver) notes.waivers.push({ codes: codes.split(/[\s,]+/).filter(Boolean), reason: reason.trim(), line });
    const owner = CLAIM.exec(text)?.[1];
    if (owner) notes.claims.push({ owner, line });
  });
  return notes;
}

/**
 * A comment belongs to the test or `describe` that begins right below it, else to the one that it is in, else to the
 * file, whose notes come under the key `undefined`.
 */
export function notesOf(
  { text, comments, lineOf }: Parsed,
  declarations: Map<Node, Declaration>,
): Map<Declaration | undefined, Notes> {
  const found = new Map<Declaration | undefined, Notes>();
  const all = [...declarations.values()];
  for (const { value, start, end } of comments) {
    const { waivers, claims } = notesIn(value, lineOf(start));
    if (waivers.length + claims.length === 0) continue;
    const next = all.find(({ call }) => call.start >= end);
    const gap = next && text.slice(end, next.call.start).replace(/[ \t]*(\/\/.*|\/\*[\s\S]*?\*\/)\r?\n?/g, "");
    const trailed = all.findLast(({ call }) => call.end <= start && lineOf(call.end) === lineOf(start));
    const isBelow = gap !== undefined && /^[ \t]*\r?\n?[ \t]*(await\s+)?$/.test(gap);
    const owner = trailed ?? (isBelow ? next : all.findLast(({ call }) => call.start < start && end < call.end));
    const notes = found.get(owner) ?? { waivers: [], claims: [] };
    found.set(owner, { waivers: [...notes.waivers, ...waivers], claims: [...notes.claims, ...claims] });
  }
  return found;
}
