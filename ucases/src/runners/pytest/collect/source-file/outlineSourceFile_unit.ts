import { expect, test } from "vitest";
import { withSource } from "../../../../../../src/collect/suites/run-suite.ts";
import { configSchema } from "../../../../../../src/model/config.ts";
import { unpack } from "../../../../../../src/model/int-set.ts";
import { pytest } from "../../../../../../src/runners/pytest/index.ts";
import { scratch } from "../../../../../support/scratch.ts";

test("where pytest did not run, a file still lacks what a run would leave out", async () => {
  const root = scratch({ "cart.py": "def total():\n    return 1\n\ndef debug():  # pragma: no cover\n    print(1)\n" });
  const suite = { runner: pytest, folder: "", elsewhere: [] };
  const { facts } = await withSource({ root, config: configSchema.parse({}) }, ["cart.py"], suite);
  expect(facts.files.map(({ lines, functions }) => [unpack(lines), functions.length])).toEqual([[[1, 2], 1]]);
});
