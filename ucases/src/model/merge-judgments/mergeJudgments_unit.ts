import fc from "fast-check";
import { expect, test } from "vitest";
import { historyOf, mergeJudgments, rootOf } from "../../../../src/model/merge-judgments.ts";

const subject = { kind: "function", file: "a.ts", name: "f" };
const flat = ({ judgments, removed }) => [...judgments, ...removed];
const notesIn = (versions) =>
  mergeJudgments(versions)
    .judgments.map(({ note }) => note)
    .sort();

test("whatever the clocks say, a note goes only when someone who saw it replaces or removes it", () => {
  const step = fc.record({
    act: fc.constantFrom("add", "edit", "remove", "pull"),
    by: fc.nat(2),
    pick: fc.nat(),
    time: fc.nat(1000),
  });
  const holds = fc.property(fc.array(step, { maxLength: 30, size: "max" }), (steps) => {
    const readers = [[], [], []];
    const due = new Set<string>();
    for (const [index, { act, by, pick, time }] of steps.entries()) {
      const { judgments } = mergeJudgments(readers[by]);
      const seen = act === "add" ? undefined : judgments[pick % judgments.length];
      const at = new Date(time * 1000 + index).toISOString();
      const version = { id: seen ? rootOf(seen) : `m${pick % 2}`, at, replaces: historyOf(seen ? [seen] : []) };
      if (act === "pull") readers[by].push(...flat(mergeJudgments(readers[pick % 3])));
      else {
        due.delete(seen?.note);
        if (act !== "remove") due.add(at);
        readers[by].push(act === "remove" ? version : { ...version, subject, note: at });
      }
    }
    const all = readers.flat();
    expect([notesIn(all), notesIn(all.toReversed())]).toEqual([[...due].sort(), [...due].sort()]);
    expect(new Set(mergeJudgments(all).judgments.map(({ id }) => id)).size).toBe(due.size);
  });
  fc.assert(holds, { seed: 18, numRuns: 200 });
});

test("of two marks of 0.1.0 with one id the later wins, unless they are on two anonymous functions", () => {
  const pair = (name: string) =>
    ["1", "2"].map((day) => ({
      id: "a",
      subject: { ...subject, name, fingerprint: day },
      note: day,
      at: `2026-01-0${day}T00:00:00Z`,
    }));
  expect([notesIn(pair("f")), notesIn(pair("(anonymous)"))]).toEqual([["2"], ["1", "2"]]);
});
