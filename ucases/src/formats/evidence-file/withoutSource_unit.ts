import { expect, test } from "vitest";
import { withoutSource } from "../../../../src/formats/evidence-file.ts";
import { readInputs } from "../../../../src/formats/read.ts";
import type { Part } from "../../../../src/model/evidence.ts";
import { bytesOf } from "../../../support/coverage-files.ts";
import { scratch } from "../../../support/scratch.ts";

test("no text of the source is left, in files, assertions or mutants, and the hashes stay", async () => {
  const input = bytesOf("TN:a_test.c\nSF:a.c\nDA:1,1\nend_of_record\n");
  const evidence = await readInputs([input], { root: scratch({ "a.c": "PRIVATE\n" }) });
  const part = evidence.parts[0] as Part;
  const place = { file: "a.c", line: 1 };
  part.tests[0]?.checks.push({ ...place, text: "PRIVATE", count: 1, compares: "values", swallowed: false });
  const quoted = { original: "PRIVATE", replacement: "PRIVATE", advice: "PRIVATE", cause: "PRIVATE" };
  const rest = {
    id: "1",
    column: 0,
    endLine: 1,
    endColumn: 1,
    operator: "x",
    reachedBy: "",
    killedBy: "",
    passedBy: "",
  };
  part.mutation = { unreliable: "", mutants: [{ ...place, ...quoted, ...rest, status: "error", weakness: "other" }] };

  const stripped = withoutSource(evidence);
  expect(JSON.stringify(stripped)).not.toContain("PRIVATE");
  expect(stripped.parts).toMatchObject([{ files: part.files, mutation: { mutants: [rest] } }]);
});
