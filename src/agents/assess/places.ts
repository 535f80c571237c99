// Holds each place that an agent names against the files and against our run.
import { lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { plural } from "../../model/phrases.ts";
import type { Report } from "../../model/report.ts";
import { listFiles } from "../../source/find.ts";
import { outline } from "../../source/outline.ts";
import { readText } from "../../system/text.ts";
import type { Place } from "./answers.ts";
import type { CheckedPlace } from "./assessment.ts";

const MOST_TESTS = 50;

export const pathOf = ({ file }: Pick<Place, "file">): string => posix.normalize(file.replaceAll("\\", "/"));

/** Undefined where the language has no parser, or the file a syntax error. */
export function functionsIn(path: string, text: string) {
  return outline(path, text).then(
    (file) => file?.functions,
    () => undefined,
  );
}

const missing = (note: string): CheckedPlace => ({ status: "missing", note });

function checkTest(file: string, test: string, report: Report | undefined): CheckedPlace {
  const names = report?.tests.filter((each) => each.file === file).map(({ name }) => name) ?? [];
  if (names.some((name) => ` > ${name} > `.includes(` > ${test} > `))) return { status: "found" };
  return names.length > 0
    ? missing("the file has no such test")
    : { status: "not-checked", note: "no test of the file ran" };
}

function measuresOf(file: string, name: string, report: Report | undefined): Partial<CheckedPlace> {
  const index = report?.functions.findIndex((each) => each.file === file && each.name === name) ?? -1;
  const measured = report?.functions[index];
  if (!report || !measured) return {};
  const tests = report.tests.filter(({ entered }) => entered.includes(index)).slice(0, MOST_TESTS);
  return {
    measures: { state: measured.state, lines: measured.lines, tests: measured.tests },
    tests: tests.map(({ file, name }) => ({ file, name })),
  };
}

async function checkInFile(place: Place, text: string, report: Report | undefined): Promise<CheckedPlace> {
  const { function: name, line, test } = place;
  const file = pathOf(place);
  const length = text.replace(/\n$/, "").split("\n").length;
  if (line && line > length) return missing(`the file has ${plural(length, "line")}`);
  const ofTest = test ? checkTest(file, test, report) : undefined;
  if (ofTest && (ofTest.status !== "found" || !name)) return ofTest;
  const functions = name || line ? await functionsIn(file, text) : [];
  if (!functions && name) return { status: "not-checked", note: "its functions cannot be read" };
  const named = (functions ?? []).filter((each) => !name || each.name === name || each.name.endsWith(`.${name}`));
  const holders = named.filter((each) => !line || (each.line <= line && line <= (each.endLine ?? each.line)));
  const found = holders.find((each) => each.name === name) ?? holders[0];
  if (found) return { status: "found", function: found.name, ...measuresOf(file, found.name, report) };
  if (!name) return { status: "found" };
  const [other] = named;
  return missing(
    other ? `the function is on lines ${other.line} to ${other.endLine}` : "the file has no such function",
  );
}

/** Only the project's listed files are read, so no name leads outside it. */
export function checkPlaces(root: string, places: readonly Place[], report?: Report): Promise<CheckedPlace[]> {
  const files = new Set(listFiles(root));
  return Promise.all(
    places.map(async (place): Promise<CheckedPlace> => {
      const file = pathOf(place);
      const isThere = files.has(file) && lstatSync(join(root, file), { throwIfNoEntry: false })?.isFile();
      const checked = isThere
        ? await checkInFile(place, readText(join(root, file)), report)
        : missing("the project has no such file");
      return place.isNew && checked.status === "missing" ? { status: "new" } : checked;
    }),
  );
}
