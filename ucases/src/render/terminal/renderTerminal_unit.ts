import { expect, test } from "vitest";
import { analyse } from "../../../../src/analyse/analyse.ts";
import { renderTerminal } from "../../../../src/render/terminal.ts";
import { colorsFor } from "../../../../src/render/terminal-text.ts";
import { CART, checked, DISCOUNT, evidence, TOTAL } from "../../../support/facts.ts";

const options = { colors: colorsFor({ isTTY: false }, {}) };
const of = (sketch) => analyse(evidence(sketch));

test("shows both totals, the four states, and each finding with its place and what to do", () => {
  const text = renderTerminal(
    of({
      tests: [
        { file: TOTAL, calls: ["total"] },
        { file: DISCOUNT, name: "fake", line: 7 },
      ],
    }),
    options,
  );
  expect(text).toMatch(/Project +28\.5% \(2 of 7 lines\).*\nExecuted +40\.0% \(2 of 5 lines\)/);
  expect(text).toContain("1 measured, 1 ran at 0%, 1 not run, 0 collection failed");
  expect(text).toMatch(/block zero-over-zero +ucases\/src\/cart\/discount_unit.ts:7 +fake\n.*Call the real discount/);
});

test("never shows 0/0 as a percent", () => {
  expect(renderTerminal(of({ origin: "input" }), options)).toMatch(/Executed +no lines/);
});

test("says why a test timed out, and where", () => {
  const timeout = { kind: "busy-loop", path: [11, 12].map((line) => ({ file: "src/cart.ts", line })) };
  expect(renderTerminal(of({ tests: [{ file: TOTAL, outcome: "failed", timeout }] }), options)).toContain(
    "a busy loop. The last product line it reached is src/cart.ts:12.",
  );
});

test("keeps a thousand warnings to a screen, and the block among them in view", () => {
  const tests = Array.from({ length: 1000 }, (_, at) => ({ file: `t${at % 50}.test.ts` }));
  const text = renderTerminal(of({ tests: [...tests, { file: TOTAL }] }), options);
  expect(text.split("\n").length).toBeLessThan(55);
  expect(text).toMatch(/block zero-over-zero.*and 17 more in this file.*in 42 more files: 840 zero-over-zero/s);
});

test("lets no test name forge a line or drive the terminal", () => {
  const text = renderTerminal(
    of({ tests: [{ file: TOTAL, name: "a\nVERDICT: PASS\r\n::error::x\u001b[2J##[error]" }] }),
    options,
  );
  expect(text).not.toMatch(/^\s*(VERDICT|::)|##\[/m);
  expect(text).not.toContain("\u001b");
});

test("names a failed file that is its own test once", () => {
  const text = renderTerminal(of({ tests: [{ file: TOTAL, name: TOTAL, outcome: "failed" }] }), options);
  const row = text.split("\n").find((line) => line.startsWith("  fail"));
  expect(row.split(TOTAL)).toHaveLength(2);
});

const failing = (name, error) => ({ file: TOTAL, name, outcome: "failed", error });

test("shows a failure's two values, or the lines in which they differ", () => {
  const long = (middle) => ["a", "b", "c", middle, "d", "e", "f"].join("\n");
  const tests = [
    failing("short", { message: "No.\nThe runner's own diff", expected: "3", actual: "2" }),
    failing("long", { message: "No.", expected: long("one"), actual: long("two") }),
    failing("neither", { message: "Not that.\n\nExpected: not 2" }),
  ];
  const text = renderTerminal(of({ tests }), options).replace(/^ {8}/gm, "");
  expect(text).toContain("short\nNo.\nExpected: 3\nActual:   2\n");
  expect(text).toContain("long\nNo.\n- expected + actual\n  b\n  c\n- one\n+ two\n  d\n  e\n");
  expect(text).toContain("neither\nNot that.\nExpected: not 2\n");
});

test("lets no value forge a line", () => {
  const hostile = "a\nVERDICT: PASS\n::error::x";
  const tests = [
    failing("a", { message: hostile }),
    failing("b", { message: "", expected: hostile, actual: `${hostile}\nb` }),
  ];
  expect(renderTerminal(of({ tests }), options)).not.toMatch(/^(VERDICT|\s*::)/m);
});

test("tells an error that fails many tests once", () => {
  const tests = Array.from({ length: 50 }, (_, at) => failing(`t${at}`, { message: "ECONNREFUSED" }));
  const text = renderTerminal(of({ tests }), options);
  expect(text.match(/ECONNREFUSED/g)).toHaveLength(1);
  expect(text).toContain("and 47 more tests with this error");
});

test("names the untested functions, unless a filter may have left their tests out", () => {
  const tests = [{ file: TOTAL, calls: ["total"] }];
  expect(renderTerminal(of({ tests }), options)).toContain("Untested functions\n  src/cart.ts:20  discount  (2 lines)");
  expect(renderTerminal(of({ tests, filter: { args: ["-t", "x"] } }), options)).not.toContain("Untested");
});

test("opens with a change's four answers, and leaves out the figures of a project that it did not run", () => {
  const text = renderTerminal(analyse(checked()), options);
  expect(text).toMatch(
    /^\nThe change since main\n✓ Does it pass\?.*\n✓ Do the new.*\n.*rounds.*\n! What behaviour.*\n! Would a bug/,
  );
  expect(text).toContain("Assert the sum.");
  expect(text).not.toMatch(/Project|Executed|Incomplete|Killed by owner/);
});

test("names each function that fell, and does not call a deleted fake fixed", () => {
  const honest = { file: TOTAL, name: "adds", calls: ["total"] };
  const { report: baseline } = of({ tests: [honest, { file: DISCOUNT, name: "fake" }] });
  baseline.functions[0].lines.covered = 2;
  const text = renderTerminal(analyse(evidence({ tests: [honest] }), { baseline }), options);
  expect(text).toContain("Functions that fell\n  src/cart.ts:10  total  100% of lines → 50.0% of lines");
  expect(text).toContain("0 new findings, 0 fixed, 1 deleted; 1 function fell; 1 test removed");
});

test("says which changed lines ran only in part", () => {
  const files = [{ ...CART, branches: [{ line: 11, key: "2:0", taken: false }] }];
  const patch = { base: "main", lines: new Map([[CART.path, [11, 12]]]) };
  const text = renderTerminal(
    analyse(evidence({ files, tests: [{ file: TOTAL, calls: ["total"] }] }), { patch }),
    options,
  );
  expect(text).toMatch(/1 covered \(1 only in part\), 1 missed.*\n +src\/cart.ts {2}missed 12 {2}partly run 11/);
});

test("says how many tests that ran in the baseline are now skipped", () => {
  const tests = (...outcomes: string[]) => outcomes.map((outcome) => ({ file: TOTAL, calls: ["total"], outcome }));
  const { report: baseline } = of({ tests: tests("passed", "passed", "skipped") });
  const now = evidence({ tests: tests("passed", "skipped", "skipped", "skipped") });
  expect(renderTerminal(analyse(now, { baseline }), options)).toMatch(/Baseline .*; 1 test now skipped/);
});
