import type { Count } from "../model/primitives.ts";

const tenthsOf = ({ covered, total }: Count): number => Math.floor((covered * 1000) / total);

/** Rounded down, so that 100% means all; and never down to 0%, which means none. 0/0 is no percent at all. */
export function percentOf({ covered, total }: Count): string {
  if (total === 0) return "–";
  if (covered === 0 || covered === total) return covered === 0 ? "0%" : "100%";
  const tenths = tenthsOf({ covered, total });
  return tenths === 0 ? "<0.1%" : `${(tenths / 10).toFixed(1)}%`;
}

/** With thousands separators, the same in every locale. */
export function figure(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(value: number, noun: string, plural = `${noun}s`): string {
  return `${figure(value)} ${value === 1 ? noun : plural}`;
}

/** The width of a meter, from 0 to 100. */
export function shareOf({ covered, total }: Count): number {
  return total === 0 ? 0 : Math.round((covered * 1000) / total) / 10;
}

export type Band = "high" | "fair" | "low" | "poor";

export function bandOf({ covered, total }: Count): Band {
  const share = covered / total;
  return share >= 0.9 ? "high" : share >= 0.75 ? "fair" : share >= 0.5 ? "low" : "poor";
}

/** The change in percentage points, or nothing where either side has no percent. */
export function changeOf(before: Count, after: Count): string | undefined {
  if (before.total === 0 || after.total === 0) return undefined;
  const points = (after.covered / after.total - before.covered / before.total) * 100;
  if (points === 0) return "±0";
  // Of the two percents as they are shown, so that the three figures add up.
  const shown = Math.abs(tenthsOf(after) - tenthsOf(before)) / 10;
  return `${points > 0 ? "+" : "−"}${shown === 0 ? "<0.1" : shown.toFixed(1)}`;
}

/** `[1, 2, 3, 7]` is `[[1, 3], [7, 7]]`. */
export function rangesOf(lines: readonly number[]): [number, number][] {
  const ranges: [number, number][] = [];
  for (const line of lines) {
    const last = ranges.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}

export function rangesText(lines: readonly number[]): string {
  return rangesOf(lines)
    .map(([from, to]) => (from === to ? `${from}` : `${from}–${to}`))
    .join(", ");
}

/** "line 9" or "lines 1–3, 7". A bare number would read as a count. */
export function linesText(lines: readonly number[]): string {
  return lines.length === 0 ? "" : `${lines.length === 1 ? "line" : "lines"} ${rangesText(lines)}`;
}
