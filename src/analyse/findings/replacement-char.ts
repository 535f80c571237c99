import type { Context } from "../context.ts";
import type { Raised } from "../raised.ts";

export function replacementChar({ testFiles }: Context): Raised[] {
  const message =
    "This line holds a raw U+FFFD, the mark of text that was decoded wrongly. Put back the character that was lost, or write \\uFFFD if you mean this one.";
  return [...testFiles.values()].flatMap(({ path, owner, judged, evidence }) =>
    (owner && judged ? (evidence?.replacementChars ?? []) : []).map(
      (line): Raised => ({ code: "replacement-char", level: "block", file: path, line, message }),
    ),
  );
}
