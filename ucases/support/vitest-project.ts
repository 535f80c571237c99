import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { installed } from "../../scripts/installed.mjs";
import type { Part } from "../../src/model/evidence.ts";
import type { Report } from "../../src/model/report.ts";
import { scratch } from "./scratch.ts";

/** An ES module project that finds a real Vitest above it. */
export function vitestProject(files: Record<string, string>, packages = ["vitest@4"]): string {
  const manifest = '{ "type": "module", "scripts": { "test": "vitest run" } }';
  return scratch({ "package.json": manifest, ...files }, installed(...packages));
}

export function partIn(root: string): Part {
  return JSON.parse(gunzipSync(readFileSync(join(root, "reports/proofline/evidence.json.gz"))).toString()).parts[0];
}

/** Shorthands for asking a report about one test or function by name. */
export function asking(report: Report) {
  function test(name: string) {
    const found = report.tests.find((each) => each.name === name);
    if (!found) throw new Error(`No test "${name}" among: ${report.tests.map((each) => each.name).join(", ")}`);
    return found;
  }
  return {
    test,
    entered: (name: string) => test(name).entered.map((index) => report.functions[index]?.name),
    codes: (name: string) => report.findings.filter((each) => each.test === name).map((each) => each.code),
    state: (name: string) => report.functions.find((each) => each.name === name)?.state,
  };
}
