import { expect, test } from "vitest";
import { analyse } from "../../../../../src/analyse/analyse.ts";
import { readHidden } from "../../../../../src/guard/lock/hidden.ts";
import { withoutHidden, withoutHiddenNames } from "../../../../../src/guard/lock/without-hidden.ts";
import { renderJsonSummary } from "../../../../../src/render/json-summary.ts";
import { renderTerminal } from "../../../../../src/render/terminal.ts";
import { colorsFor } from "../../../../../src/render/terminal-text.ts";
import { evidence } from "../../../../support/facts.ts";
import { scratch } from "../../../../support/scratch.ts";

const lock = { formatVersion: 1, patterns: [{ glob: "hidden/**", hidden: true }], files: {} };
const root = scratch({ "proofline.lock": JSON.stringify(lock) });
const hidden = readHidden(root);
const file = "hidden/a.test.ts";
const error = { message: "SECRET", stack: "SECRET", expected: "SECRET", actual: "1" };
const collected = evidence({
  tests: [
    {
      file,
      name: "its NAME",
      outcome: "failed",
      error,
      waivers: [{ codes: ["tautology"], reason: "SECRET", line: 1 }],
    },
    { file, name: "a fake's NAME" },
    { file: "b.test.ts", outcome: "failed", error: { ...error, at: { file: "hidden/table.ts", line: 1 } } },
    { file: "b.test.ts", outcome: "failed", error: { message: "in the open" } },
  ],
  faults: [
    { kind: "test-file", file, message: "SyntaxError near SECRET" },
    { kind: "run", file: ".", message: "It ran out of memory. Its last words:\nSECRET" },
    { kind: "run", file: ".", message: `It crashed. Its last words:\n${file}: SECRET` },
    { kind: "error", file: ".", message: `An error was not handled (${file}:3): SECRET` },
    { kind: "error", file: ".", message: "An error was not handled (src/cart.ts:3): no item SECRET" },
    { kind: "error", file: "b.test.ts", message: "A hook failed in plain sight" },
  ],
  notes: ['Red or flaky: "its NAME".', `Passed only on a retry: ${file} > its NAME.`],
});

test("takes a hidden test's values and errors out of the evidence, and leaves the others", () => {
  const text = JSON.stringify(withoutHidden(collected, hidden));
  expect(text).not.toContain("SECRET");
  expect(text).toContain("in the open");
  expect(text).toContain("in plain sight");
});

test("what a command prints has a hidden test's place, but not its name", () => {
  const shown = withoutHiddenNames(analyse(withoutHidden(collected, hidden)), hidden);
  for (const text of [
    renderTerminal(shown, { colors: colorsFor({}, {}) }),
    renderJsonSummary(shown, "", hidden.isHidden),
  ]) {
    expect(text).toContain(file);
    expect(text).not.toMatch(/SECRET|NAME/);
  }
});

test("changes nothing where the lock hides nothing", () => {
  expect(withoutHidden(collected, readHidden(scratch()))).toBe(collected);
});

test("takes a file that was hidden later out of a stored diff, under its old name too", () => {
  const hunks = [{ before: 1, after: 1, lines: ["-SECRET"] }];
  const files = [
    { path: file, status: "edited", role: "test", hunks },
    { path: "moved.test.ts", from: "hidden/b.test.ts", status: "renamed", role: "test", hunks },
  ];
  const verification = { breaches: [], softenings: [], missing: [], diff: { base: "main", files } };
  const kept = withoutHidden(evidence({ verification }), hidden).parts[0].verification.diff.files;
  expect(kept).toMatchObject([
    { omitted: "hidden", hunks: [] },
    { omitted: "hidden", hunks: [] },
  ]);
});
