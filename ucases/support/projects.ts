import { installed } from "../../scripts/installed.mjs";
import type { Report } from "../../src/model/report.ts";

/** Jest 30 with each transformer and environment that the adapter is tested on. */
export const withJest30 = (): string =>
  installed(
    ...["jest@30", "jest-environment-jsdom@30", "ts-jest@29", "typescript@5", "@swc/core", "@swc/jest"],
    ...["@babel/preset-env@7", "@babel/preset-typescript@7", "@types/jest@30"],
  );

export const json = (value: unknown): string => JSON.stringify(value, null, 2);

export const stateOf = (report: Report, name: string): string | undefined =>
  report.functions.find((each) => each.name === name)?.state;

export const outcomesOf = (report: Report): Record<string, string> =>
  Object.fromEntries(
    report.tests.map(({ project, name, outcome }) => [project ? `${project}: ${name}` : name, outcome]),
  );

export const enteredBy = (report: Report, name: string): string[] | undefined =>
  report.tests.find((each) => each.name === name)?.entered.map((index) => report.functions[index]?.name ?? "");

/** The codes of the findings on a test, or on a file. */
export const codesOn = (report: Report, testOrFile: string): string[] =>
  report.findings.filter(({ test, file }) => test === testOrFile || file === testOrFile).map(({ code }) => code);
