import { expect, test } from "vitest";
import { censorFor } from "../../../../../src/guard/lock/censor.ts";

const hidden = { isHidden: (path) => path.startsWith("acceptance/"), files: ["acceptance/a.test.js"] };
const testFiles = [{ path: "acceptance/new.test.js" }, { path: "test/b.test.js" }];
const faults = [
  { kind: "error", file: "", message: "Unhandled: bad input SECRET\nat total" },
  { kind: "error", file: "test/b.test.js", message: "A hook threw." },
];
const evidence = { parts: [{ testFiles, faults }] };

test.each([
  "acceptance/a.test.js: SECRET is not defined",
  "acceptance/new.test.js could not load SECRET",
  "Passed only on a retry: test/b.test.js > adds, acceptance/a.test.js > SECRET.",
  "One excuse, reads-export, covers 9 tests. For example, (hidden): it reads SECRET.",
  "`tsc` failed. Its last output: acceptance/a.test.js(3,4): 'SECRET' is no number",
  "Unhandled: bad input SECRET",
])("what may quote a hidden test is cut from: %s", (text) => {
  expect(censorFor(hidden, evidence)(text)).not.toContain("SECRET");
});

test.each(["2 tests failed, in acceptance/a.test.js, test/b.test.js.", "test/b.test.js: A hook threw."])(
  "a list of files, and a visible test's error, stay whole: %s",
  (text) => {
    expect(censorFor(hidden, evidence)(text)).toBe(text);
  },
);
