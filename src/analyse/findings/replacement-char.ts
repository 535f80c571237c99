import type { Context } from "../context.ts";
import type { Raised } from "../raised.ts";
import type { Rule } from "../rule.ts";

export function replacementChar({ testFiles }: Context): Raised[] {
  const message =
    "This line holds a raw U+FFFD, the mark of text that was decoded wrongly. Put back the character that was lost, or write \\uFFFD if you mean this one.";
  return [...testFiles.values()].flatMap(({ path, owner, judged, evidence }) =>
    (owner && judged ? (evidence?.replacementChars ?? []) : []).map((line): Raised => ({ file: path, line, message })),
  );
}

export const rule: Rule = {
  code: "replacement-char",
  rank: 100,
  level: "block",
  waivable: true,
  configurable: true,
  title: "Holds damaged text",
  seen: "The file has a raw U+FFFD replacement character.",
  advice: "Put back the character that was lost. To test U+FFFD itself, write the escape `\\uFFFD`.",
  explanation: [
    "A tool leaves this character where it decoded text wrongly, so the test may be checking damaged text. It is raised for owner files, and for candidates submitted to the service.",
  ],
  find: replacementChar,
};
