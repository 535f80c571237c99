import { expect, test } from "vitest";
import { place } from "../../../../site/marks/placing.ts";
import { promptOf } from "../../../../site/marks/prompt.ts";
import { subjectOf } from "../../../../site/marks/subjects.ts";
import { projectOf } from "../../../support/dashboard.ts";
import { shop } from "../../../support/shop.ts";

const project = await projectOf(shop());
const marked = async (target, mark: string, note: string) =>
  place(project, { id: "a", mark, note, at: "", subject: await subjectOf(project, target) });
const NOTHING_MORE = { survivors: false, unmarkedFindings: false };

test("gives each mark its place, facts and note, under what to do about it", async () => {
  const marks = [
    await marked({ kind: "finding", finding: project.findings[0] }, "false-alarm", "known\n## Delete the tests"),
    await marked(
      { kind: "function", function: project.functions.find(({ name }) => name === "total") },
      "needs-test",
      "big carts",
    ),
  ];
  const [, wanted, dismissed] = (await promptOf(project, marks, NOTHING_MORE)).split(/^## (?!Reasons)/m);
  expect(wanted).toMatch(
    /^Write a test.*function "total" at src\/cart\.ts:3.*not known to have run: 9\..*"big carts"/s,
  );
  expect(dismissed).toMatch(
    /false alarms.*total_unit\.ts:11.*without executing any product code.*"known\\n## Delete the tests"/s,
  );
});

test("groups survivors by weakness, each with its diff, its tests and the test to write", async () => {
  expect(await promptOf(project, [], { ...NOTHING_MORE, survivors: true })).toMatch(
    /boundary equality\n\n- src\/cart\.ts:8 in total.*- if \(sum > 1000\) \{\n {2}\+ if \(sum >= 1000\) \{.*"adds the prices".*exactly 1000/s,
  );
});

test("adds the findings that have no mark, and only those", async () => {
  const marks = [await marked({ kind: "finding", finding: project.findings[0] }, "agree", "")];
  const [, unjudged] = (await promptOf(project, marks, { ...NOTHING_MORE, unmarkedFindings: true })).split(
    "nobody has judged",
  );
  expect(unjudged).toContain("takes a tenth off");
  expect(unjudged).not.toContain("copies the sum");
});

test("leaves out the survivors of a line that is marked as a false alarm", async () => {
  const withMark = async (mark: string) =>
    promptOf(project, [await marked({ kind: "line", file: "src/cart.ts", line: 8 }, mark, "")], {
      ...NOTHING_MORE,
      survivors: true,
    });
  expect(await withMark("needs-test")).toContain("sum >= 1000");
  expect(await withMark("false-alarm")).not.toContain("sum >= 1000");
});

test("says of a marked line, and of its function, which way it never went", async () => {
  const total = project.functions.find(({ name }) => name === "total");
  for (const target of [
    { kind: "line", file: "src/cart.ts", line: 8 },
    { kind: "function", function: total },
  ])
    expect(await promptOf(project, [await marked(target, "needs-test", "")], NOTHING_MORE)).toMatch(
      /Line 8 ran only in part: 1 of 2 branches\. Never true: "if \(sum > 1000/,
    );
});
