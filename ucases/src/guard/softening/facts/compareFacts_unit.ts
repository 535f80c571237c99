import { expect, test } from "vitest";
import { compareFacts } from "../../../../../src/guard/softening/facts.ts";
import { reportFrom } from "../../../../support/facts.ts";

const FIFO = "tests/test_fifo.py";
const QUEUE = "tests/test_queue.py";
const OWN = "class Fifo(Mixin):\n    def test_order(self): pass\n";
const tree = (files) => ({ text: (path: string) => files[path] });
const ran = (file: string, ...names: string[]) => names.map((name) => ({ file, name }));

test.each([
  ["its file is deleted", {}, [], ["Fifo > test_size"]],
  ["its class is deleted", { [FIFO]: "" }, ran(FIFO, "test_other"), ["Fifo > test_size"]],
  ["its class is renamed", { [FIFO]: "" }, ran(FIFO, "Queue > test_size"), []],
  ["its class is moved", { [QUEUE]: "" }, ran(QUEUE, "Fifo > test_size"), []],
  ["its file was not run", { [FIFO]: "" }, [], []],
])("an inherited test is named as gone only if it is: %s", (_, files, tests, gone) => {
  const sides = { before: tree({ [FIFO]: OWN }), after: tree(files), changed: [FIFO, QUEUE] };
  const reports = {
    before: reportFrom({ tests: ran(FIFO, "Fifo > test_order", "Fifo > test_size") }),
    after: reportFrom({ tests }),
  };
  expect(compareFacts(sides, reports, new Map(), []).map((each) => each.test)).toEqual(gone);
});
