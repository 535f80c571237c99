// Short digests that tell whether the text behind a mark has changed. They run in the browser too, and need no secrecy.

/** Two 32-bit FNV-style lanes. */
export function digestOf(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x2545f491;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x5bd1e995) ^ (high >>> 15);
  }
  return (low >>> 0).toString(36) + (high >>> 0).toString(36);
}

/** Spaces and line breaks do not count. */
export function fingerprintOf(text: string): string {
  return digestOf(text.replace(/\s+/g, ""));
}

export function linesOf(text: string): string[] {
  return text
    .replace(/^\uFEFF/, "")
    .replace(/\r?\n$/, "")
    .split(/\r?\n/);
}

/** A test's own lines. Only where its file was not parsed, as with JUnit's results, does the indentation end them. */
export function linesOfTest(lines: readonly string[], line: number, endLine = blockEnd(lines, line)): string[] {
  return lines.slice(line - 1, endLine);
}

/** The last line of the block that starts on `line`, by its indentation. */
export function blockEnd(lines: readonly string[], line: number): number {
  const depth = (lines[line - 1] ?? "").search(/\S/);
  let end = line;
  for (let next = line + 1; next <= lines.length; next++) {
    const text = lines[next - 1] as string;
    const indent = text.search(/\S/);
    if (indent === -1) continue;
    if (indent < depth || (indent === depth && !/^\s*([)\]}`]|end\b)/.test(text))) break;
    end = next;
  }
  return end;
}
