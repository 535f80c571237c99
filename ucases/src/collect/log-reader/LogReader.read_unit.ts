import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LogReader } from "../../../../src/collect/log-reader.ts";
import { scratch } from "../../../support/scratch.ts";

test("reads each record once, however long, and waits for the end of an unfinished line", () => {
  const long = "é".repeat(1_500_000);
  const folder = scratch({ "1.log": `{"id":"a"}\n{"id":"${long}"}\n{"id":` });
  const reader = new LogReader(folder);
  const seen: unknown[] = [];
  reader.read((record) => seen.push(record), true);
  expect(seen).toEqual([{ id: "a" }, { id: long }]);
  appendFileSync(join(folder, "1.log"), '"b"}\n');
  reader.read((record) => seen.push(record), true);
  expect(seen.slice(2)).toEqual([{ id: "b" }]);
});
