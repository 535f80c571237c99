// A file's diff, cut so that each changed function has one stretch of rows to stand beside.

import { type DiffRow, rowsOf } from "../../../src/render/diff-rows.ts";
import { editedParts } from "../../../src/render/edited-part.ts";
import type { ChangedFunction, ShownFile } from "../../../src/render/shown-diff.ts";
import { highlight, type Span } from "../../data/highlight.ts";

export interface Row extends DiffRow {
  /** By its hunk's text alone. */
  spans: Span[];
  /** The columns that differ from the line that it replaces, or that replaces it. */
  edited?: [from: number, to: number];
  /** The first of the unchanged lines that the diff leaves out just above it. */
  skippedFrom?: number;
}

export interface Segment {
  function?: ChangedFunction;
  rows: Row[];
}

const PROSE = /\.(mdx?|rst|txt)$/;

/** Where two lines share too little, one is no edit of the other. */
function markEdited(old: Row, now: Row): void {
  const [[start, , end]] = editedParts(old.text, now.text);
  if ((start + end).trim().length * 3 < Math.min(old.text.trim().length, now.text.trim().length)) return;
  for (const row of [old, now]) row.edited = [start.length, row.text.length - end.length];
}

function hunkRows(path: string, plain: DiffRow[]): Row[] {
  const rows = plain.map((row): Row => ({ ...row, spans: [] }));
  for (const other of ["+", "-"]) {
    const side = rows.filter(({ sign }) => sign !== other);
    const texts = side.map(({ text }) => text);
    const spans = PROSE.test(path) ? texts.map((text): Span[] => [[text]]) : highlight(path, texts);
    for (const [at, row] of side.entries()) row.spans = spans[at] ?? [];
  }
  const signs = rows.map(({ sign }) => sign).join("");
  for (const { index, 1: removed = "", 2: added = "" } of signs.matchAll(/(-+)(\+*)/g)) {
    if (removed.length !== added.length) continue;
    for (let at = index; at < index + removed.length; at++)
      markEdited(rows[at] as Row, rows[at + removed.length] as Row);
  }
  return rows;
}

export function segmentsOf({ path, hunks, functions }: ShownFile): Segment[] {
  const segments: Segment[] = [];
  let next = 1;
  for (const hunk of hunks) {
    const rows = hunkRows(path, rowsOf(hunk));
    const last = rows.at(-1);
    if (!last || !rows[0]) continue;
    if (hunk.after > next) rows[0].skippedFrom = next;
    next = last.sign === "-" ? last.at : last.at + 1;
    const edits = rows.filter(({ sign }) => sign !== " ");
    const here = functions.filter(({ line, endLine }) => edits.some(({ at }) => line <= at && at <= endLine));
    for (const row of rows) {
      // What stands above a function, such as its comment, goes with it.
      const holder = here.find(({ endLine }) => row.at <= endLine) ?? here.at(-1);
      const open = segments.at(-1);
      if (open && open.function === holder) open.rows.push(row);
      else segments.push({ function: holder, rows: [row] });
    }
  }
  // Functions that share their lines with another still get their tests shown.
  const placed = new Set(segments.map((segment) => segment.function));
  return [...segments, ...functions.filter((each) => !placed.has(each)).map((each) => ({ function: each, rows: [] }))];
}
