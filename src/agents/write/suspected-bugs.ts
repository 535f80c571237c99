// An expectation that fails may have found a bug. Only a person can tell, so the agent may not make it fit.
import type { TestEvidence } from "../../model/test-evidence.ts";
import type { SuspectedBug } from "../../model/writing.ts";
import { callsIn, type Statement, shows, statementsIn } from "./statements.ts";

export interface FailedCase extends Omit<SuspectedBug, "fate"> {
  /** The owner file in which it failed. */
  path: string;
  text: string;
  /** The function's name, as a call spells it. */
  callee: string;
  /** The first and last lines of its test. */
  span?: [number, number];
}

export interface OpenBug extends FailedCase, Pick<SuspectedBug, "fate"> {
  /** The run that found it. */
  run?: string;
}

/** What a round shows of earlier failures. */
export interface Version {
  text?: string;
  failedCases?: FailedCase[];
  /** All its tests ran and passed. */
  isGreen?: boolean;
}

const LONGEST_VALUE = 1000;
const MOST_CODE_LINES = 40;
const MOST_STATEMENTS_BACK = 4;
/** Thrown in the test's own code, these show a slip of the test's. */
const SLIP = /^\s*(Reference|Syntax|Type|Name|Attribute|Import|ModuleNotFound)Error\b|is not (defined|a function)$/;
const REVERSES = /^(not([A-Z]\w*)?|throws|toThrow\w*|rejects|raises|fails)$/;

/** Go has no assertions, only the custom of "got 3, want 4". */
function comparedIn(message: string): Pick<FailedCase, "expected" | "actual"> {
  const [, actual, expected] = /(?:\bgot:?|=) +(.+?)[,;]? +(?:want|expect)(?:ed)?:? +(.+)/.exec(message) ?? [];
  const [, wanted, got] =
    /\b(?:want|expect)(?:ed)?:? +(.+?)[,;]?\s+(?:(?:but )?got|actual *):? +(.+)/.exec(message) ?? [];
  return { expected: expected ?? wanted, actual: actual ?? got };
}

/** Nothing for a failure that says nothing of the product. The test is one that entered the function. */
export function failedCaseOf(test: TestEvidence, text: string, name: string): FailedCase[] {
  const { file: path, error, line, endLine } = test;
  if (!error) return [];
  const isCompared = error.expected !== undefined && error.actual !== undefined;
  const isInTest = error.at?.file === path;
  if (!isCompared && isInTest && [error.message, error.stack ?? ""].some((each) => SLIP.test(each))) return [];
  const inStack = Number.parseInt(error.stack?.split(`${path}:`)[1] ?? "", 10) || undefined;
  const at = (isInTest ? error.at?.line : inStack) ?? line;
  const isShort = line !== undefined && endLine !== undefined && endLine - line < MOST_CODE_LINES;
  const [from = 1, to = 0] = isShort ? [line, endLine] : [at, at];
  const { expected, actual } = isCompared ? error : path.endsWith(".go") ? comparedIn(error.message) : error;
  return [
    {
      test: test.name,
      code: text
        .split(/\r?\n/)
        .slice(from - 1, to)
        .join("\n"),
      line: at,
      message: error.message.slice(0, LONGEST_VALUE),
      expected: expected?.slice(0, LONGEST_VALUE),
      actual: actual?.slice(0, LONGEST_VALUE),
      path,
      text,
      callee: name.split(".").at(-1) as string,
      span: line === undefined || endLine === undefined ? undefined : [line, endLine],
    },
  ];
}

/** Each item of `others` takes away one of `items`. */
function without<Item>(items: Item[], others: Item[], keyOf: (item: Item) => string = String): Item[] {
  const left = others.map(keyOf);
  return items.filter((item) => {
    const at = left.indexOf(keyOf(item));
    return at === -1 || !left.splice(at, 1);
  });
}

interface Written extends Statement {
  /** The values of the nearest statement before it that has any, such as `const result = total(5)`. */
  given: string[];
}

function writtenIn(text: string, { path, test }: FailedCase): Written[] {
  const titles = test.split(" > ").map((title) => `"${title}`);
  const all = statementsIn(text, path.endsWith(".py"));
  return all.map((statement, at) => {
    const before = all.slice(Math.max(0, at - MOST_STATEMENTS_BACK), at).findLast(({ values }) => values.length > 0);
    return { ...statement, values: without(statement.values, titles), given: without(before?.values ?? [], titles) };
  });
}

/** The statements that held the failed expectation and no longer do, and those that are new in `text`. */
function editsOf(failed: FailedCase, text: string): { lost: Written[]; added: Written[] } {
  const { line = 0, expected } = failed;
  const [before, after] = [writtenIn(failed.text, failed), writtenIn(text, failed)];
  const keyOf = ({ tokens, values, given }: Written): string =>
    [...tokens, ...(values.length > 1 ? [] : given)].join(" ");
  const added = without(after, before, keyOf);
  const isAt = (each: Written): boolean => each.line <= line && line <= each.endLine;
  const holdsExpected = ({ values }: Written): boolean => values.some((each) => shows(expected ?? "", each));
  const isReversed = ({ tokens }: Written): boolean => tokens.some((each) => REVERSES.test(each));
  // As where an `await` or a step of the set-up was missing.
  const isKept = (old: Written): boolean =>
    added.some(
      (each) =>
        isReversed(each) === isReversed(old) &&
        each.values.length > 0 === old.values.length > 0 &&
        `\0${each.values.join("\0")}\0`.includes(`\0${old.values.join("\0")}\0`),
    );
  const gone = without(before, after, keyOf);
  const isSpelt = before.some((each) => isAt(each) && holdsExpected(each));
  const sites = gone.filter((each) =>
    isSpelt ? isAt(each) && holdsExpected(each) : isAt(each) || holdsExpected(each),
  );
  return { lost: sites.filter((each) => !isKept(each)), added };
}

/** The same input now goes with the product's value, or the same call with another expectation. */
export function isBent(failed: FailedCase, text: string): boolean {
  const { expected = "", actual = "", callee } = failed;
  const { lost, added } = editsOf(failed, text);
  function takesActual(old: Written, now: Written): boolean {
    const dropped = without(old.values, now.values);
    const isSwapped =
      dropped.length > 0 &&
      dropped.every((each) => shows(expected, each)) &&
      without(now.values, old.values).some((each) => shows(actual, each));
    if (!isSwapped || dropped.length < old.values.length) return isSwapped;
    const words = ({ tokens, values }: Written): string => without(tokens, values).join(" ");
    return String(old.given) === String(now.given) && (old.given.length > 0 || words(old) === words(now));
  }
  function repeatsCall(old: Written, now: Written): boolean {
    const calls = callsIn(old, callee);
    return calls.length === 1 && callsIn(now, callee).includes(calls[0] as string);
  }
  return lost.some((old) => added.some((now) => takesActual(old, now) || repeatsCall(old, now)));
}

/** The text in which the cases failed, without their tests. Undefined where it is not known where one ends. */
export function withoutFailed(text: string, cases: FailedCase[]): string | undefined {
  const spans = cases.flatMap(({ span }) => (span ? [span] : []));
  if (spans.length === 0 || spans.length < cases.length) return undefined;
  const lines = text.split(/(?<=\n)/);
  const isCut = (line: number): boolean => spans.some(([from, to]) => from <= line && line <= to);
  return lines.filter((each, at) => !isCut(at + 1) && !(isCut(at) && each.trim() === "")).join("");
}

/** A failure is cleared only where the same expectation later passed. */
export function openBugsIn(versions: Version[], earlier: OpenBug[] = []): OpenBug[] {
  const keyOf = ({ test, expected, message }: FailedCase): string =>
    JSON.stringify([test, expected ?? message.replace(/:\d+/g, "")]);
  const bugs = new Map(earlier.map((each) => [keyOf(each), { ...each }]));
  for (const { text, failedCases = [], isGreen } of versions) {
    if (text === undefined) continue;
    for (const [key, bug] of bugs) {
      // Another run's file may be wholly different, so that like values alone do not show the same case.
      const isElsewhere = bug.isEarlier && !text.includes(bug.test.split(" > ").at(-1) as string);
      if (isBent(bug, text)) bug.fate = "bent";
      else if (isElsewhere || editsOf(bug, text).lost.length > 0) bug.fate = bug.fate === "bent" ? "bent" : "withdrawn";
      else if (isGreen) bugs.delete(key);
    }
    for (const each of failedCases) {
      const { run, isEarlier } = bugs.get(keyOf(each)) ?? {};
      bugs.set(keyOf(each), { ...each, ...(isEarlier && { run, isEarlier }), fate: "failing" });
    }
  }
  return [...bugs.values()];
}

export function reportedOf({ path, text, callee, span, run, ...bug }: OpenBug): SuspectedBug {
  return bug;
}
