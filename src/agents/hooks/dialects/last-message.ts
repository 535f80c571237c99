import { linesFromEnd } from "../transcript.ts";

const MOST_LINES = 50;

/** The final message in a transcript of JSON lines. `textOf` gives undefined for a line that is no message. */
export function lastMessage<Line>(transcript: string | undefined, textOf: (line: Line) => string | undefined): string {
  let lines = 0;
  for (const line of transcript ? linesFromEnd(transcript) : []) {
    if (++lines > MOST_LINES) break;
    try {
      const text = textOf(JSON.parse(line.toString()));
      if (typeof text === "string") return text;
    } catch {
      // An empty line, or one that is still being written.
    }
  }
  return "";
}
