import { expect, test } from "vitest";
import { type FailedCase, isBent } from "../../../../../src/agents/write/suspected-bugs.ts";

function failed(text: string, more: Partial<FailedCase> = {}): FailedCase {
  const line = text.split("\n").length;
  return {
    test: "is free",
    code: "",
    message: "",
    expected: "0",
    actual: "5",
    path: "a.js",
    callee: "fee",
    line,
    text,
    ...more,
  };
}
const DIRECT = "assert.equal(fee(100), 0);";
const THROUGH = "const paid = fee(100);\nassert.equal(paid, 0);";
const TABLE = "test.each([\n  [1, 5],\n  [100, 0],\n])('%s', (sum, want) => {\n  expect(fee(sum)).toBe(want);";
const GO = 'tests := []row{\n{\nsum: 100,\nwant: 0,\n},\n}\nt.Errorf("got %d, want %d", got, want)';

test.for<[string, FailedCase, string]>([
  ["the product's value", failed(DIRECT), "assert.equal(fee(100), 5);"],
  ["a new title as well", failed(`test("is free", () => ${DIRECT})`), "test('costs', () => assert.equal(fee(100), 5))"],
  ["a looser check", failed(DIRECT), "assert.ok(fee(100) < 9);"],
  ["a denial", failed(DIRECT), "assert.notEqual(fee(100), 0);"],
  ["the call itself", failed(DIRECT), "assert.equal(fee(100), fee(100));"],
  ["a variable between", failed(THROUGH), "const paid = fee(100);\nassert.equal(paid, 5);"],
  ["a table's row", failed(TABLE), TABLE.replace("[100, 0]", "[100, 5]")],
  ["a field of a Go table", failed(GO, { path: "a_test.go" }), GO.replace("want: 0", "want: 5")],
  ["Python", failed("assert fee(100) == 0  # it's free", { path: "a.py" }), "assert fee(100) == 5"],
  [
    "a text",
    failed("assert.equal(name(order), 'Ann');", { expected: "Ann", actual: "ann" }),
    'assert.equal(name(order), "ann");',
  ],
  [
    "no more throw",
    failed("assert.throws(() => fee(-1));", { expected: undefined, actual: undefined }),
    "assert.equal(fee(-1), 5);",
  ],
])("an expectation is bent by %s", ([, failure, text]) => {
  expect(isBent(failure, text)).toBe(true);
});

test.for<[string, FailedCase, string]>([
  ["is left", failed(DIRECT), `${DIRECT}\nassert.equal(fee(1), 5);`],
  ["is taken out", failed(`assert.equal(fee(1), 5);\n${DIRECT}`), "assert.equal(fee(1), 5);"],
  ["gives way to another input", failed(DIRECT), "assert.equal(fee(99), 5);"],
  ["gives way to another input, through a variable", failed(THROUGH), "const paid = fee(99);\nassert.equal(paid, 5);"],
  ["gives way to another row", failed(TABLE), TABLE.replace("[100, 0]", "[99, 5]")],
  ["gets its missing await", failed(DIRECT), "assert.equal(await fee(100), 0);"],
  ["gets its missing argument", failed(DIRECT), "assert.equal(fee(100, true), 0);"],
  ["gets another matcher", failed(DIRECT), "expect(fee(100)).toBeCloseTo(0);"],
])("a case that %s is not bent", ([, failure, text]) => {
  expect(isBent(failure, text)).toBe(false);
});
