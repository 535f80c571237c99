import { expect, test } from "vitest";
import { readInputs, readTotals } from "../../../../src/formats/read.ts";
import { combine } from "../../../../src/model/combine.ts";
import { bytesOf, SAMPLES } from "../../../support/coverage-files.ts";

const record = (path: string, ...lines: string[]) => `SF:${path}\n${lines.join("\n")}\nend_of_record\n`;

async function bothWays(texts: string[]) {
  const inputs = texts.map((text, at) => bytesOf(text, `input${at}`));
  const { evidence, finished } = await readTotals(inputs);
  return { held: combine(evidence), finished: [...finished], whole: combine(await readInputs(inputs)) };
}

test("gives the files that the whole union has, in any mix of formats", async () => {
  const { held, finished, whole } = await bothWays([...Object.values(SAMPLES), record("a.c", "DA:1,1")]);
  expect(held.files).toEqual([]);
  expect(finished).toEqual(whole.files);
});

test("gives the same for repeated shards, and holds back a file of two versions", async () => {
  const line = (number: number) => `<line number="${number}" hits="1" condition-coverage="(1/2)"/>`;
  const classes = [2, 70_000].map((number) => ["é.c", line(number)]);
  const xml = classes.map(([path, lines]) => `<class filename="${path}">${lines}</class>`).join("");
  const long = Array.from({ length: 2000 }, (_, at) => `DA:${at + 1},${at % 2}`);
  const shard = (hit: number) =>
    record("a.c", "FN:1,4,größe", `FNDA:${hit},größe`, `BRDA:2,0,0,${hit}`, `DA:2,${hit}`, `DA:3,${1 - hit}`) +
    record("long.c", ...long.slice(hit)) +
    record("moved.c", `VER:${hit}`, "DA:1,1");
  const inputs = [`<coverage><packages>${xml}</packages></coverage>`, shard(0), shard(1), SAMPLES.Istanbul];
  const { held, finished, whole } = await bothWays(inputs);
  const others = (files: typeof finished) => files.filter(({ path }) => path !== "moved.c");
  expect(others(finished)).toEqual(others(whole.files));
  expect(others(finished)).toHaveLength(4);
  expect(held.faults).toMatchObject([{ kind: "source", file: "moved.c" }]);
});
