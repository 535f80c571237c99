import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { acceptanceOf } from "../../../../site/marks/accept.ts";
import { globOf } from "../../../../src/guard/lock/lock.ts";
import { globMatcher } from "../../../../src/guard/lock/lock-file.ts";
import { scratch } from "../../../support/scratch.ts";

const finding = (file: string, id = file, code = "behaviour-changed") => ({ id, code, file });
const marked = (each, mark = "accept", status = "current") => ({
  judgment: { mark },
  status,
  target: { kind: "finding", finding: each },
});

test("through a shell, each word accepts its own file and no other", () => {
  const present = [
    "a b.js",
    "it's.js",
    "$(touch x).js",
    "`x`;.js",
    "-rf.js",
    "!a.js",
    "[id].js",
    "*.js",
    "~",
    "é\n.js",
  ];
  const gone = ["old/[id].js", "old/*.js", "!gone.js", "{i,d}.js", "old/(i).js"];
  const others = ["i.js", "old/i.js"];
  const root = scratch(Object.fromEntries([...present, ...others].map((path) => [path, ""])));
  const findings = [...present, ...gone].map((path) => finding(path));
  const files = gone.map((path) => ({ path, status: "removed" }));
  const { flag } = acceptanceOf(
    findings,
    findings.map((each) => marked(each)),
    { files },
  );

  const [first, ...words] = execFileSync("sh", ["-c", `printf '%s\\0' ${flag}`], { cwd: root })
    .toString()
    .split("\0")
    .slice(0, -1);
  expect([first, words.filter((word) => word.startsWith("-"))]).toEqual(["--accept", []]);
  const matched = words.map((word) => [...present, ...gone, ...others].filter(globMatcher(globOf(root, word))));
  expect(matched).toEqual([...present, ...gone].sort().map((path) => [path]));
});

test("holds a file back until each of its changes is accepted as it now is", () => {
  const findings = [finding("a.js", "1"), finding("a.js", "2", "test-softened"), finding("a.js", "3", "tautology")];
  const [first, second] = findings;
  for (const other of [
    [],
    [marked(second, "agree")],
    [marked(second), marked(second, "agree")],
    [marked(second, "accept", "stale")],
  ]) {
    expect(acceptanceOf(findings, [marked(first), ...other], { files: [] })).toEqual({
      held: [{ file: "a.js", open: [second] }],
    });
  }
  expect(acceptanceOf(findings, [marked(first), marked(second)], { files: [] })).toEqual({
    flag: "--accept a.js",
    held: [],
  });
});

test("keeps what the run was already given", () => {
  const open = finding("b.js");
  expect(acceptanceOf([open], [marked(open)], { files: [], accepted: ["a.js"] }).flag).toBe("--accept a.js b.js");
});
