// Evidence for any text of one source file and one test file. Every test passes and runs nothing, so each has a finding.

import type { Evidence } from "../../src/model/evidence.ts";
import { hashText } from "../../src/model/hash.ts";
import { evidenceOf, sealPart } from "../../src/model/union.ts";
import { outlineJavaScript } from "../../src/source/javascript/outline.ts";
import { parseJavaScript } from "../../src/source/javascript/parse.ts";

export const ROUTES = "src/routes.js";
export const ROUTES_TEST = "test/routes.test.js";

/** `tests` holds only calls of `test`, each with a plain title. */
export function routesEvidence(source: string, tests = ""): Evidence {
  const { program, lineOf } = parseJavaScript(ROUTES_TEST, tests);
  const names = program.body.map(({ expression }) => expression.arguments[0].value);
  const none = { replacementChars: [], waivers: [], claims: [] };
  const part = sealPart({
    files: [{ ...outlineJavaScript(ROUTES, source), listed: true }],
    testFiles: [{ path: ROUTES_TEST, hash: hashText(tests), selected: true, loaded: null, ...none }],
    tests: program.body.map(({ start, end }, at) => ({
      file: ROUTES_TEST,
      name: names[at],
      repeat: names.slice(0, at).filter((name) => name === names[at]).length,
      line: lineOf(start),
      endLine: lineOf(end - 1),
      ...{ grain: "case", outcome: "passed", touches: [], scopes: [], assertions: 1, checks: [], contacts: [] },
    })),
    ...{ scopes: [], faults: [], notes: [], suite: "default", shard: null, attempt: 1 },
    ...{ tools: ["vitest"], origin: "run", rules: null },
  });
  return evidenceOf([part], { [hashText(source)]: source, [hashText(tests)]: tests });
}
