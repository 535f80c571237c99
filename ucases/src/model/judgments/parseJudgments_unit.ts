import { expect, test } from "vitest";
import { UsageError } from "../../../../src/model/errors.ts";
import { parseJudgments } from "../../../../src/model/judgments.ts";

const judgment = {
  id: "function-1",
  subject: { kind: "function", file: "a.ts", name: "f" },
  mark: "agree",
  at: "2026-01-05T10:00:00+01:00",
};
const fileOf = (...judgments: object[]) =>
  JSON.stringify({ format: "proofline-judgments", formatVersion: 1, judgments }, null, 2);

test("reads a file that Windows saved, and a mark with no note", () => {
  expect(parseJudgments(fileOf(judgment).replaceAll("\n", "\r\n"), "j.json")).toEqual([{ ...judgment, note: "" }]);
});

test.each([
  ["a wrong mark", fileOf({ ...judgment, mark: "fine" }), /^j\.json: judgments\.0\.mark: .*false-alarm/],
  ["a merge conflict", `{\n<<<<<<< HEAD\n${fileOf()}`, /^j\.json holds a merge conflict/],
  ["another kind of file", "[]", /^j\.json: the top level: /],
  ["an empty file", "", /^j\.json is empty.*export it again/],
])("names the file and the cause for %s", (_, text, message) => {
  expect(() => parseJudgments(text, "j.json")).toThrow(message);
  expect(() => parseJudgments(text, "j.json")).toThrow(UsageError);
});
