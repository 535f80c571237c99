// Holds each place that an agent names against the files and against our run.
import { lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { plural } from "../../model/phrases.ts";
import type { Report } from "../../model/report.ts";
import { listFiles } from "../../source/find.ts";
import { outline } from "../../source/outline.ts";
import { readText } from "../../system/text.ts";
import type { Place } from "./answers.ts";
import type { CheckedPlace, Reproduction } from "./assessment.ts";

/** What the agent may name, though the folder that we look in lacks it. */
interface Elsewhere {
  reproduction?: Pick<Reproduction, "file" | "text">;
  isHidden?(path: string): boolean;
}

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

/** A caller's name for a function may start with its module's, as `bytes.parse` does. */
function calledBy<Each extends { name: string }>(typed: string, functions: Each[]): Each[] {
  const name = typed.replace(/\(\)$/, "").replace(/\.prototype\.|::|(?<=\w)#/g, ".");
  const named = functions.filter((each) => each.name === typed || `.${each.name}`.endsWith(`.${name}`));
  if (named.length > 0) return named;
  const owner = name.slice(0, name.lastIndexOf(".") + 1);
  const isClass = functions.some((each) => each.name.startsWith(owner));
  return isClass ? [] : functions.filter((each) => name.endsWith(`.${each.name}`));
}

function isOwnTest(place: Place, { reproduction }: Elsewhere): boolean {
  if (reproduction?.file !== pathOf(place)) return false;
  const names = [...(place.test?.split(" > ") ?? []), place.function ?? ""];
  return names.every((name) => reproduction.text.includes(name));
}

/** The lines that declare a function of this name. One inside another is not listed, as it counts as part of that. */
function linesDeclaring(typed: string, text: string): number[] {
  const name = /[\w$]+(?=(\(\))?$)/.exec(typed)?.[0].replaceAll("$", "\\$");
  if (!name) return [];
  const declares = new RegExp(
    String.raw`\b(function\*?|def|class) +${name}\b|(?<![\w$])${name} *(:?=|:) *(async +)?(function\b|func\b|lambda\b|[\w$]+ *=>|\([^()]*\)[^=]*=>)|^\s*(async +)?${name}\([^()]*\) *\{`,
  );
  return text.split("\n").flatMap((line, at) => (declares.test(line.slice(0, 500)) ? at + 1 : []));
}

async function checkInFile(place: Place, text: string, report: Report | undefined): Promise<CheckedPlace> {
  const { function: name, line, test } = place;
  const file = pathOf(place);
  const length = text.replace(/\n$/, "").split("\n").length;
  if (line && line > length && !name) return missing(`the file has ${plural(length, "line")}`);
  const ofTest = test ? checkTest(file, test, report) : undefined;
  if (ofTest && (ofTest.status !== "found" || !name)) return ofTest;
  const functions = name || line ? await functionsIn(file, text) : [];
  if (!functions && name) return { status: "not-checked", note: "its functions cannot be read" };
  const all = functions ?? [];
  const called = name ? calledBy(name, all) : all;
  const nested = name && called.length === 0 ? linesDeclaring(name, text) : [];
  const around = all.filter((each) => nested.some((at) => each.line < at && at <= (each.endLine ?? each.line)));
  const named = [...called, ...around];
  const holders = named.filter((each) => !line || (each.line <= line && line <= (each.endLine ?? each.line)));
  const found = holders.find((each) => each.name === name) ?? holders[0];
  if (found) return { status: "found", function: found.name, ...measuresOf(file, found.name, report) };
  if (!name) return { status: "found" };
  const [other] = named;
  if (!other) return missing("the file has no such function");
  return { ...missing(`the function is on lines ${other.line} to ${other.endLine}`), function: other.name };
}

/** Only the project's listed files are read, so no name leads outside it. */
export function checkPlaces(
  root: string,
  places: readonly Place[],
  report?: Report,
  elsewhere: Elsewhere = {},
): Promise<CheckedPlace[]> {
  const files = new Set(listFiles(root));
  return Promise.all(
    places.map(async (place): Promise<CheckedPlace> => {
      const file = pathOf(place);
      if (elsewhere.isHidden?.(file)) return { status: "not-checked", note: "the lock hides this path" };
      const isThere = files.has(file) && lstatSync(join(root, file), { throwIfNoEntry: false })?.isFile();
      const checked = isThere
        ? await checkInFile(place, readText(join(root, file)), report)
        : missing("the project has no such file");
      if (checked.status === "missing" && isOwnTest(place, elsewhere))
        return { status: "new", note: "it is the agent's own test" };
      return place.isNew && checked.status === "missing" ? { status: "new" } : checked;
    }),
  );
}
