// JUnit XML, for outcomes only. It has no one schema: this follows Surefire, pytest, Vitest, node:test and PHPUnit.
import { isLine } from "../hits.ts";
import type { Case, Reading } from "../reading.ts";
import type { Attributes, XmlFormat, XmlVisitor } from "./xml.ts";

const KEPT_CHARACTERS = 4000;

function caseOf(attributes: Attributes, suites: Attributes[]): Case {
  const { name = "", classname, time, status = "" } = attributes;
  const file = [attributes, ...suites.toReversed()].map((each) => each.file ?? each.filepath).find(Boolean);
  // node:test gives every test the class "test", and nests its suites.
  const isNested = classname === "test";
  const seconds = Number(time?.replace(",", "."));
  const line = Number(attributes.line);
  return {
    file,
    group: isNested ? "" : classname || suites.at(-1)?.name || "",
    titles: [...(isNested ? suites.map((suite) => suite.name ?? "") : []), name],
    outcome: /^(notrun|disabled|skipped)$/i.test(status) ? "skipped" : /^fail/i.test(status) ? "failed" : "passed",
    line: isLine(line) ? line : undefined,
    milliseconds: Number.isFinite(seconds * 1000) && seconds >= 0 ? seconds * 1000 : undefined,
  };
}

function visitor(reading: Reading): XmlVisitor {
  const suites: Attributes[] = [];
  let test: Case | undefined;
  let inFailure = false;

  function fail(failed: Case, { message, type }: Attributes): void {
    failed.outcome = "failed";
    inFailure = failed.error === undefined;
    failed.error ??= { message: (message ?? type ?? "").slice(0, KEPT_CHARACTERS) };
  }

  return {
    open(name, attributes) {
      if (name === "testsuite") suites.push(attributes);
      else if (name === "testcase") test = caseOf(attributes, suites);
      else if (name === "failure" || name === "error") {
        // A suite can fail outside any test, in a hook or while it loads.
        const failed = test ?? caseOf({ name: "(suite)" }, suites);
        fail(failed, attributes);
        if (!test) reading.cases.push(failed);
      } else if (test && name === "skipped" && test.outcome === "passed") test.outcome = "skipped";
      else if (test && (name === "flakyFailure" || name === "flakyError")) test.flaky = true;
    },
    text(text) {
      if (!inFailure || !test?.error || text.trim() === "") return;
      test.error.stack = ((test.error.stack ?? "") + text).trim().slice(0, KEPT_CHARACTERS);
      test.error.message ||= test.error.stack.split("\n")[0] ?? "";
    },
    close(name) {
      inFailure = false;
      if (name === "testsuite") suites.pop();
      if (name !== "testcase" || !test) return;
      reading.cases.push(test);
      test = undefined;
    },
  };
}

export const junit: XmlFormat = { name: "junit", claims: (root) => /^testsuites?$/.test(root), visitor };
