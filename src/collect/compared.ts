// Finds the expected and the actual value in what an assertion threw.
import { inspect, stripVTControlCharacters } from "node:util";
import type { Compared } from "../model/compared.ts";

/** Of Node's `assert`. With any other, such as `notEqual` or `throws`, `expected` is no value that was hoped for. */
const EQUALITIES = ["==", "strictEqual", "deepEqual", "deepStrictEqual", "partialDeepStrictEqual", "match"];

/** One line for each member, so that two values can be compared line by line. Nothing if a value's own code throws. */
export function inspectBoth(expected: unknown, actual: unknown): Compared | undefined {
  const shown = (value: unknown): string => inspect(value, { depth: 8, sorted: true, compact: false });
  try {
    return { expected: shown(expected), actual: shown(actual) };
  } catch {
    return undefined;
  }
}

/** From a diff whose lines have a sign, or none, in a margin of this width. */
export function sidesOfDiff(diff: string, expectedSign: "+" | "-", margin: number): Compared {
  const lines = stripVTControlCharacters(diff)
    .replace(/^\n+|\s+$/g, "")
    .split("\n");
  const without = (sign: string): string =>
    lines
      .filter((line) => !line.startsWith(sign))
      .map((line) => (line.startsWith("@@") ? "…" : line.slice(margin)))
      .join("\n");
  return { expected: without(expectedSign === "+" ? "-" : "+"), actual: without(expectedSign) };
}

/** Node's `assert` and Chai leave the values on the error. Two texts are shown as they are, as runners show them. */
export function comparedIn(thrown: unknown): Compared | undefined {
  const { expected, actual, code, operator, showDiff, message } = Object(thrown) as Record<string, unknown>;
  const isNode = code === "ERR_ASSERTION";
  if (isNode && !EQUALITIES.includes(String(operator))) return undefined;
  if (typeof expected === "string" && typeof actual === "string") return { expected, actual };
  // Supertest compares a text with the response's text, and then leaves the parsed body as the actual value.
  const isText = typeof expected === "string" || expected instanceof RegExp;
  if (isText && typeof message === "string" && / response body, got |^expected body /.test(message)) return undefined;
  return isNode || showDiff === true ? inspectBoth(expected, actual) : undefined;
}
