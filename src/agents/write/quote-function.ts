const MOST_LINES_ABOVE = 60;
/** A decorator or a directive may stand between a comment and its function. */
const ONE_LINE = /^\s*(\/\/|#|@|--)/;

/** With line numbers, and with the comment right above it, which is often all that says what it is meant to do. */
export function quoteFunction(lines: string[], { line, endLine }: { line: number; endLine: number }): string {
  let start = line - 1;
  while (start > 0) {
    const above = lines[start - 1] ?? "";
    const opening = /\*\/\s*$/.test(above) ? lines.slice(0, start).findLastIndex((each) => each.includes("/*")) : -1;
    if (/^\s*\/\*/.test(lines[opening] ?? "")) start = opening;
    else if (ONE_LINE.test(above)) start--;
    else break;
  }
  const from = Math.max(start, line - 1 - MOST_LINES_ABOVE);
  return lines
    .slice(from, endLine)
    .map((text, at) => `${from + at + 1}  ${text}`)
    .join("\n");
}
