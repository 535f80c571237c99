import fc from "fast-check";
import { expect, test } from "vitest";
import { parseShell, ShellSyntaxError } from "../../../../../src/system/shell/parse.ts";

test("any quoted text comes back as the one word that it is", () => {
  const property = fc.property(fc.array(fc.string(), { minLength: 1 }), (words) => {
    const [step] = parseShell(words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" "));
    expect(step?.words.map((word) => word.map((piece) => (piece.kind === "text" ? piece.text : "")).join(""))).toEqual(
      words,
    );
  });
  fc.assert(property, { seed: 1 });
});

test("any jumble of shell syntax is either read or refused", () => {
  const pieces = fc.constantFrom(..."a $ ( ) < > << & | ; ' \" ` \\ # { } = 2 case".split(" "), " ", "\n", "\r");
  const property = fc.property(fc.array(pieces, { maxLength: 16 }), (parts) => {
    try {
      return parseShell(parts.join("")).length > 0;
    } catch (error) {
      return error instanceof ShellSyntaxError;
    }
  });
  expect(fc.check(property, { seed: 1, numRuns: 3000 }).counterexample).toBeNull();
});
