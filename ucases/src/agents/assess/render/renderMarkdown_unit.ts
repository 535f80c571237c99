import { expect, test } from "vitest";
import type { Assessment } from "../../../../../src/agents/assess/assessment.ts";
import { renderMarkdown } from "../../../../../src/agents/assess/render.ts";

const ODD = "<img src=x> [a](b) @all\n# Measured\n/close";
const assessment = { kind: "bug", id: "bug-1", verdict: "PASS", input: ODD } as Assessment;

test("a stranger's text makes no tag, link, mention, heading or command, and cannot close its block", () => {
  const items = [{ text: ODD, details: ["/close"] }];
  const markdown = renderMarkdown(assessment, [{ title: "Summary", source: "opinion", items, code: "```\nit" }]);
  expect(markdown).not.toMatch(/(?<!\\)[<[]|@all|^# |^\//m);
  expect(markdown).toContain("````quoted\n```\nit\n````");
});

test("a long assessment fits in a comment, and says that it was cut", () => {
  const items = Array.from({ length: 100 }, () => ({ text: "*".repeat(1500) }));
  const markdown = renderMarkdown(assessment, [{ title: "Summary", source: "opinion", items }]);
  expect(markdown.length).toBeLessThan(65_536);
  expect(markdown).toContain("This is cut short.");
});
