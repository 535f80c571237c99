// JUnit XML, for outcomes only. It has no one schema: this follows Surefire, pytest, Vitest, node:test and PHPUnit.
import { isLine } from "../hits.ts";
import type { Case, Reading } from "../reading.ts";
import type { Attributes, XmlFormat, XmlVisitor } from "./xml-format.ts";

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
  let isTodo = false;
  /** The suites that count a failure, which matters only where the document lists none. */
  const troubled: Case[] = [];
  let hasFailure = false;
  let depth = 0;

  function addCounts({ failures, errors }: Attributes): void {
    if (!(Number(failures) > 0 || Number(errors) > 0)) return;
    const error = { message: "The suite counts a failure or an error, and does not say in which test." };
    troubled.push({ ...caseOf({ name: "(suite)" }, suites), outcome: "failed", error });
  }

  function fail(failed: Case, { message, type }: Attributes): void {
    failed.outcome = "failed";
    inFailure = failed.error === undefined;
    failed.error ??= { message: (message ?? type ?? "").slice(0, KEPT_CHARACTERS) };
  }

  return {
    open(name, attributes) {
      depth++;
      hasFailure ||= /failure$|error$/i.test(name);
      isTodo ||= test !== undefined && name === "skipped" && attributes.type === "todo";
      if (name === "testsuite") suites.push(attributes);
      if (name === "testsuite" || name === "testsuites") addCounts(attributes);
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
      const last = --depth === 0 && !hasFailure && reading.cases.length > 0 ? troubled.pop() : undefined;
      if (last) reading.cases.push(last);
      if (name !== "testcase" || !test) return;
      hasFailure ||= test.outcome === "failed";
      // node:test runs a todo test, and its failure fails nothing.
      reading.cases.push(isTodo ? { ...test, outcome: "skipped", error: undefined } : test);
      test = undefined;
      isTodo = false;
    },
  };
}

export const junit: XmlFormat = { name: "junit", claims: (root) => /^testsuites?$/.test(root), visitor };
