import { expect, test } from "vitest";
import { addLog, startWork } from "../../../../../../src/runners/go/collect/logs.ts";

const blocksIn = (hits) => [...(hits.get("f") ?? [])];

test("gives each block to whoever was at work, and shares those of an overlap", () => {
  const work = startWork();
  const lines = ["linked - f", "main - f,0", "begin A f,1", "pause A f,2", "begin B", "resume A f,3", "end B f,4"];
  addLog(work, `${[...lines, "end A f,5", "exit - f,6"].join("\n")}\n`);
  expect([work.loading, work.main].map(blocksIn)).toEqual([[0], [1, 6]]);
  expect([...work.tests.values()].map(({ own, overlapped }) => [blocksIn(own), blocksIn(overlapped)])).toEqual([
    [[2, 5], [4]],
    [[3], [4]],
  ]);
});

test("a line that was cut off ends no test", () => {
  const work = startWork();
  addLog(work, "begin A\nend A f,1");
  expect(work.tests.get("A")?.hasEnded).toBe(false);
});

test("what a copy of the binary runs, but for loading, is the work of the test that started it", () => {
  const work = startWork();
  addLog(work, "at 1\nmain -\nat 2\nbegin A\nat 5\nend A\nat 6\nbegin Helper\nat 7\nend Helper\n");
  addLog(work, "at 3\nmain - f,0\nat 3\nbegin Helper f,1\nat 4\nexit - f,2\n");
  expect([work.loading, work.main].map(blocksIn)).toEqual([[0], []]);
  expect([...work.tests.values()].map(({ own }) => blocksIn(own))).toEqual([[1, 2], []]);
});
