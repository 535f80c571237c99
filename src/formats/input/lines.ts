import { LIMITS, pastLimit } from "../limits.ts";
import { type Chunks, decode } from "./bytes.ts";

const LINE_FEED = Buffer.from("\n");

interface Cutting {
  /** The start of a line after which to cut, where a chunk has one, so that few records span two chunks. */
  recordEnd?: string;
  onUnterminated?(): void;
}

/** Past the line that holds the offset, or 0. */
const pastLineAt = (chunk: Buffer, at: number): number => (at < 0 ? 0 : chunk.indexOf(10, at) + 1);

/** Chunks that each end in a line feed, so a parser needs no bounds check inside a line. The last line is given one. */
export async function* wholeLines(chunks: Chunks, { recordEnd, onUnterminated }: Cutting = {}): Chunks {
  let open: Buffer[] = [];
  let openLength = 0;
  for await (const chunk of chunks) {
    const firstRecord = recordEnd ? pastLineAt(chunk, chunk.indexOf(recordEnd)) : 0;
    const lastRecord = recordEnd && firstRecord ? pastLineAt(chunk, chunk.lastIndexOf(recordEnd)) : 0;
    const first = firstRecord || chunk.indexOf(10) + 1;
    const last = lastRecord || (first && chunk.lastIndexOf(10) + 1);
    if (first > 0) {
      if (openLength > 0) yield Buffer.concat([...open, chunk.subarray(0, first)]);
      yield chunk.subarray(openLength > 0 ? first : 0, last);
      open = [];
      openLength = 0;
    }
    open.push(Buffer.from(chunk.subarray(last)));
    openLength += chunk.length - last;
    if (openLength > LIMITS.tokenBytes) throw pastLimit("one of its lines", LIMITS.tokenBytes, "bytes");
  }
  if (openLength === 0) return;
  const rest = Buffer.concat(open);
  if (rest.at(-1) === 10) return yield rest;
  onUnterminated?.();
  yield Buffer.concat([rest, LINE_FEED]);
}

/** Calls `visit` with each line, without its ending or a BOM. `unterminated` is set for a last line with no ending. */
export async function eachLine(chunks: Chunks, visit: (line: string, unterminated: boolean) => void): Promise<void> {
  let unterminated = false;
  const lines = wholeLines(chunks, {
    onUnterminated() {
      unterminated = true;
    },
  });
  for await (const chunk of lines) {
    if (chunk.length === 0) continue;
    for (const line of decode(chunk, 0, chunk.length - 1).split("\n")) {
      visit(line.slice(line.charCodeAt(0) === 0xfeff ? 1 : 0, line.endsWith("\r") ? -1 : undefined), unterminated);
    }
  }
}
