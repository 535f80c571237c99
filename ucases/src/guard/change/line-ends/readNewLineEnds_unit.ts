import { expect, test } from "vitest";
import { readNewLineEnds } from "../../../../../src/guard/change/line-ends.ts";
import { fileWords } from "../../../../../src/render/diff-words.ts";
import { repository } from "../../../../support/git.ts";
import { writeTree } from "../../../../support/scratch.ts";

test("names the files whose line ends changed, but none that git turns back on commit", () => {
  const old = "a\nb\n";
  const now = {
    "crlf.js": "a\r\nb\r\n",
    "mixed.js": "a\r\nb\n",
    "same.js": "c\n",
    "one.js": "c",
    "turned.js": "a\r\nc\r\n",
  };
  const paths = Object.keys(now);
  const root = repository({
    ".gitattributes": "turned.js text\n",
    ...Object.fromEntries(paths.map((path) => [path, old])),
  });
  writeTree(root, now);
  const ends = readNewLineEnds(
    root,
    paths.map((path) => ({ path, before: Buffer.from(old), after: Buffer.from(now[path]) })),
  );
  expect(Object.fromEntries(ends)).toEqual({ "crlf.js": "CRLF", "mixed.js": "mixed" });
  expect(fileWords({ status: "edited", hunks: [], lineEnds: ends.get("crlf.js") }).status).toBe(
    "Line ends changed to CRLF",
  );
});
