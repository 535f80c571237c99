import { expect, test } from "vitest";
import { parseConfig } from "../../../../src/config/parse.ts";
import { UsageError } from "../../../../src/model/errors.ts";

test("fills in the defaults", () => {
  expect(parseConfig('{"conventions":{"suffix":".unit"}}').conventions).toEqual({
    folder: "ucases",
    suffix: ".unit",
    fileLevel: true,
  });
});

test.each([
  ["", "is empty"],
  ['{\n"runner": "jest",\n}', "proofline.config.json:3 is not JSON"],
  ["[]", "the whole file"],
  ['{"treshold":{}}', 'Did you mean "thresholds"?'],
  ['{"thresholds":80}', "say which total"],
  ['{"thresholds":{"lines":80}}', "project, executed, patch"],
  ['{"thresholds":{"project":101}}', "thresholds.project"],
  ['{"findings":{"tautologie":"off"}}', 'Did you mean "tautology"?'],
  ['{"findings":{"lock-broken":"off"}}', "is not a setting"],
  ['{"findings":{"orphan":"error"}}', "findings.orphan"],
  ['{"sources":{"includes":[]}}', 'Did you mean "include"?'],
  ['{"conventions":{"folder":"ucases/"}}', "conventions.folder"],
  ['{"judges":{"a":{"rubrik":"r"}}}', 'Did you mean "rubric"?'],
])("refuses %j with a usage error that says: %s", (text, says) => {
  expect(() => parseConfig(text)).toThrow(says);
  expect(() => parseConfig(text)).toThrow(UsageError);
});
