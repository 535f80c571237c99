import { expect, test } from "vitest";
import { analyse } from "../../../../src/analyse/analyse.ts";
import { readInputs } from "../../../../src/formats/read.ts";
import { encodeCoverage, TARGETS } from "../../../../src/formats/write.ts";
import { bytesOf, SAMPLES } from "../../../support/coverage-files.ts";

const AWKWARD = 'SF:a&<b>"--.c\nFN:1,f\nFN:2,f\nFNDA:1,f\nFNDA:0,f\nDA:1,1\nDA:2,0\nend_of_record\n';
const PLACEHOLDER = "SF:idle.js\nFN:1,(empty-report)\nDA:1,0\nend_of_record\n";

test.each(TARGETS)("%s reads back with the same lines, branches, functions and states", async (target) => {
  const before = analyse(await readInputs([SAMPLES["LCOV 1"], AWKWARD, PLACEHOLDER].map((text) => bytesOf(text))));
  const written = await encodeCoverage(target, before.facts.files, ["a --- b --> c failed"], true);
  const { report } = analyse(await readInputs([bytesOf(Buffer.concat([...written]))]));
  expect(report.files).toEqual(before.report.files);
  expect(report.totals.functions).toEqual(before.report.totals.functions);
});
