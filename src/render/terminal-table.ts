/** Pads each column to its widest cell: the first to the left, and the others, which hold figures, to the right. */
export function tableLines(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, at) => rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0));
  const padded = (cell: string, at: number): string => cell[at === 0 ? "padEnd" : "padStart"](widths[at] ?? 0);
  return rows.map((row) => `  ${row.map(padded).join("  ")}`.trimEnd());
}
