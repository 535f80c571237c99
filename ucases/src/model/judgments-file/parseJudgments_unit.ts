import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { parseJudgments } from "../../../../src/model/judgments-file.ts";
import { scratch } from "../../../support/scratch.ts";

const judgment = {
  id: "function-1",
  subject: { kind: "function", file: "a.ts", name: "f" },
  mark: "agree",
  at: "2026-01-05T10:00:00+01:00",
};
const fileOf = (...judgments: object[]) =>
  JSON.stringify({ format: "proofline-judgments", formatVersion: 1, judgments }, null, 2);

test("reads a file that Windows saved, and a mark with no note", () => {
  expect(parseJudgments(fileOf(judgment).replaceAll("\n", "\r\n"), "j.json")).toEqual({
    judgments: [{ ...judgment, note: "" }],
    removed: [],
  });
});

test.each([
  ["a wrong mark", fileOf({ ...judgment, mark: "fine" }), /^j\.json: judgments\.0\.mark: .*false-alarm/],
  ["a merge conflict", `{\n<<<<<<< HEAD\n${fileOf()}`, /^j\.json holds a merge conflict/],
  ["another kind of file", "[]", /^j\.json: the top level: /],
  ["an empty file", "", /^j\.json is empty.*restore it/],
])("names the file and the cause for %s", (_, text, message) => {
  expect(parseJudgments(text, "j.json").damage).toMatch(message);
});

test("one damaged mark costs no other", () => {
  const { judgments, damage } = parseJudgments(fileOf({ id: "b" }, judgment), "j.json");
  expect([judgments.length, damage]).toEqual([1, expect.stringContaining("judgments.0.subject")]);
});

test.each(["merge", "diff3"])(
  "reads both sides of git's conflict in the %s style, and both edits of one mark",
  (style) => {
    const edited = (note: string, day: number) => ({ ...judgment, note, at: `2026-02-0${day}T10:00:00Z` });
    const cwd = scratch({
      base: fileOf(judgment),
      ours: fileOf(edited("ours", 1), { ...judgment, id: "x", note: "only ours" }),
      theirs: fileOf(edited("theirs", 2), { ...judgment, id: "y", note: "only theirs" }),
    });
    const args = ["merge-file", "-p", ...(style === "diff3" ? ["--diff3"] : []), "ours", "base", "theirs"];
    const { stdout } = spawnSync("git", args, { cwd, encoding: "utf8" });
    const { judgments, ...rest } = parseJudgments(stdout.replaceAll("\n", "\r\n"), "j.json");
    expect(judgments.map(({ note }) => note).sort()).toEqual(["only ours", "only theirs", "ours", "theirs"]);
    expect([new Set(judgments.map(({ id }) => id)).size, rest]).toEqual([4, { removed: [], conflict: true }]);
  },
);

test("a file that is cut anywhere gives its whole marks, and no part of one", () => {
  const first = { ...judgment, note: "a } note" };
  const second = { ...judgment, id: "b", mark: "comment", note: "cut" };
  const text = fileOf(first, second);
  const ends = [...text.matchAll(/^ {4}\}/gm)].map(({ index }) => index + 5);
  for (let length = 1; length < text.length; length++) {
    const { judgments, damage } = parseJudgments(text.slice(0, length), "j.json");
    expect(new Set(judgments)).toEqual(new Set([first, second].filter((_, at) => ends[at] <= length)));
    expect(damage).toContain("is not JSON");
  }
  expect(parseJudgments("[".repeat(100_000), "j.json").damage).toContain("is not JSON");
});
