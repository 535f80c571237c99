import { expect, test } from "vitest";
import { analyse } from "../../../../src/analyse/analyse.ts";
import { renderTerminal } from "../../../../src/render/terminal.ts";
import { colorsFor } from "../../../../src/render/terminal-text.ts";
import { DISCOUNT, evidence, TOTAL } from "../../../support/facts.ts";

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
