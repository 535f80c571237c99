import { LIMITS, pastLimit } from "../limits.ts";
import { type Chunks, decode } from "./bytes.ts";

const LINE_FEED = Buffer.from("\n");

/** Chunks that each end in a line feed, so a parser needs no bounds check inside a line. The last line is given one. */
export async function* wholeLines(chunks: Chunks, onUnterminated?: () => void): Chunks {
  let open: Buffer[] = [];
  let openLength = 0;
  for await (const chunk of chunks) {
    const first = chunk.indexOf(10) + 1;
    const last = first && chunk.lastIndexOf(10) + 1;
    if (first > 0) {
      if (openLength > 0) yield Buffer.concat([...open, chunk.subarray(0, first)]);
      yield chunk.subarray(openLength > 0 ? first : 0, last);
      [open, openLength] = [[], 0];
    }
    open.push(Buffer.from(chunk.subarray(last)));
    openLength += chunk.length - last;
    if (openLength > LIMITS.tokenBytes) throw pastLimit("one of its lines", LIMITS.tokenBytes, "bytes");
  }
  if (openLength === 0) return;
  onUnterminated?.();
  yield Buffer.concat([...open, LINE_FEED]);
}

/** Calls `visit` with each line, without its ending or a BOM. `unterminated` is set for a last line with no ending. */
export async function eachLine(chunks: Chunks, visit: (line: string, unterminated: boolean) => void): Promise<void> {
  let unterminated = false;
  const lines = wholeLines(chunks, () => {
    unterminated = true;
  });
  for await (const chunk of lines) {
    if (chunk.length === 0) continue;
    for (const line of decode(chunk, 0, chunk.length - 1).split("\n")) {
      visit(line.slice(line.charCodeAt(0) === 0xfeff ? 1 : 0, line.endsWith("\r") ? -1 : undefined), unterminated);
    }
  }
}
