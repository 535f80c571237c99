import { expect, test } from "vitest";
import { decodeEvidence, encodeEvidence } from "../../../../src/formats/evidence-file.ts";
import { readInputs } from "../../../../src/formats/read.ts";
import { pack } from "../../../../src/model/int-set.ts";
import { bytesOf } from "../../../support/coverage-files.ts";
import { scratch } from "../../../support/scratch.ts";

const lcov = "TN:a_test.c\nSF:a.c\nFN:1,f\nFNDA:1,f\nDA:1,1\nend_of_record\n";
const evidence = await readInputs([bytesOf(lcov)], { root: scratch({ "a.c": "é\n" }) });
const json = JSON.stringify(evidence);

test("gives back what was encoded, gzipped or not", () => {
  expect(decodeEvidence(encodeEvidence(evidence), "e")).toEqual(evidence);
  expect(decodeEvidence(Buffer.from(json), "e")).toEqual(evidence);
});

test("a part's id is computed, not believed", () => {
  const claimed = json.replace(evidence.parts[0]?.id as string, "another");
  expect(decodeEvidence(Buffer.from(claimed), "e")).toEqual(evidence);
});

test.each([
  ['"formatVersion":1', '"formatVersion":2', "Upgrade"],
  ['"attempt":1', '"attempt":"1"', "parts.0.attempt"],
  ['"file":0', '"file":9', "a file that it lacks"],
  ['"functions":"A"', '"functions":"B"', "a function that it lacks"],
  ['"scopes":[]', '"scopes":[0]', "a scope that it lacks"],
  ['"shard":null', '"shard":{"index":3,"count":2}', "no shard 3/2"],
  ['"lines":"B"', `"lines":"${pack([1, 2 ** 31])}"`, "past the limit"],
  ['"covered":"B"', '"covered":"C"', "hits on no line"],
  ["é", "e", "another hash"],
  ['"sources"', "", "cut off, or not evidence"],
])("%s changed to %s is refused by name", (from, to, cause) => {
  expect(() => decodeEvidence(Buffer.from(json.replace(from, to)), "e.json")).toThrow(new RegExp(`^e.json .*${cause}`));
});
