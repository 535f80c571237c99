import { expect, test } from "vitest";
import { Journal } from "../../../../../src/collect/assemble/journal.ts";

const spec = { file: "a.test.ts" };
const ended = { type: "end", id: "1", outcome: "passed", own: 1, shared: [2], unseenAssertions: 0 };

function journalOf(...records) {
  const journal = new Journal(undefined);
  for (const record of [{ type: "file", spec, pid: 1, probed: true }, ...records]) journal.add(record, "log");
  return journal;
}

test("the runner's last word on a test replaces the probe's in the counts", () => {
  const { counts } = journalOf(ended, { type: "result", spec, id: "1", name: "it", outcome: "failed" });
  expect(counts).toMatchObject({ passed: 0, failed: 1 });
});

test("work that is written after its test has ended still joins it", () => {
  const journal = journalOf(ended, {
    type: "work",
    id: 2,
    kind: "widened",
    hits: {},
    checks: [],
    contacts: ["network"],
  });
  expect(journal.entryOf(spec).tests.get("1").shared).toMatchObject([{ kind: "widened", contacts: ["network"] }]);
});
