import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkDistinct } from "../../../../src/cli/distinct-runs.ts";
import type { Report } from "../../../../src/model/report.ts";
import { scratch } from "../../../support/scratch.ts";

function runs() {
  const root = scratch({
    "a/report.json": "{}",
    "a/evidence.json.gz": "took 12 ms",
    "a/copy.json": "{}",
    "b/report.json": "{}",
    "b/evidence.json.gz": "took 13 ms",
    "bare/report.json": "{}",
  });
  cpSync(join(root, "a"), join(root, "copy"), { recursive: true });
  return (name: string, report: object = { verdict: "PASS" }) => ({ name: join(root, name), report: report as Report });
}

test("equal reports are two runs where their evidence differs", () => {
  const run = runs();
  expect(() => checkDistinct([run("a"), run("b")])).not.toThrow();
});

test.for(["copy", "bare", "a/copy.json"])("%s is refused as a copy, and the original is named", (name) => {
  const run = runs();
  expect(() => checkDistinct([run("a"), run(name)])).toThrow(/ is a copy of .*\/a: /);
});

test("a report of agent write is known by its run, whatever else was edited", () => {
  const run = runs();
  const first = run("a", { writing: { run: "one" } });
  expect(() => checkDistinct([first, run("b", { writing: { run: "one" }, notes: ["edited"] })])).toThrow("is a copy");
  expect(() => checkDistinct([first, run("copy", { writing: { run: "two" } })])).not.toThrow();
});
