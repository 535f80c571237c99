// From a judgment, perhaps made on an earlier report, to the thing in this one that it is about.
import { ANONYMOUS } from "../../src/model/anonymous.ts";
import type { Among, Judgment, Subject } from "../../src/model/judgments.ts";
import type { FunctionReport } from "../../src/model/report.ts";
import { fingerprintOf, linesOfTest } from "../../src/render/fingerprint.ts";
import type { Project, Test } from "../data/project.ts";
import { findAgain } from "./lookalikes.ts";
import { type MarkedFile, openMarkedFile } from "./marked-file.ts";
import { QUOTING, subjectOf, type Target } from "./subjects.ts";

export interface Placed {
  judgment: Judgment;
  /**
   * `stale`: its text has changed since. `unchecked`: one of the two reports had no text to compare.
   * `unplaced`: nothing in this report is surely its subject.
   */
  status: "current" | "stale" | "unchecked" | "unplaced";
  target?: Target;
  /** Where it stands now. */
  line?: number;
}

type Placing = Omit<Placed, "judgment">;
type Of<Kind> = Extract<Subject, { kind: Kind }>;

interface Search {
  project: Project;
  file: MarkedFile;
  /** The file is as it was when the mark was made. */
  isUntouched: boolean;
}

const UNPLACED: Placing = { status: "unplaced" };
/** `app.use()`, and what tools number by position: `(anonymous_3)`, `lambda$main$0`, `main.func1`. */
const SAYS_NOTHING = /^$|^[^"]*\(\)$|^[(<]?anonymous|lambda\$|\.func\d/;

function statusOf(then: string | undefined, now: string | undefined): Placed["status"] {
  return then === undefined || now === undefined ? "unchecked" : then === now ? "current" : "stale";
}

function findFunction(
  { file, isUntouched }: Search,
  { name, fingerprint, among }: { name: string; fingerprint?: string; among?: Among },
): FunctionReport | undefined {
  // Today's `(anonymous)` is one that no call names. That of 0.1.0 may be any.
  const candidates = file.functions(name).filter(({ item }) => !among || item.name === name);
  // A coverage file's `total()` is a method, and has no hash.
  const isNamed = fingerprint === undefined && name.endsWith("()") ? true : !SAYS_NOTHING.test(name);
  const isOnlyOne = name === ANONYMOUS && !among && fingerprint === undefined;
  return findAgain(candidates, { fingerprint, among, isUntouched, isNamed: isNamed || isOnlyOne });
}

function placeLine(search: Search, subject: Of<"line">): Placing {
  const { project, file } = search;
  const { within, fingerprint, among } = subject;
  const holder = within && findFunction(search, within);
  if (within && !holder) return UNPLACED;
  const around = search.isUntouched ? "current" : statusOf(within?.fingerprint, holder?.hash);
  const at = (line: number | undefined, status: Placed["status"]): Placing =>
    line === undefined ? UNPLACED : { status, line, target: { kind: "line", file: subject.file, line } };
  const expected = holder && within ? holder.line + within.offset : subject.line;

  if (!file.lines || fingerprint === undefined) {
    const span = holder && holder.endLine - holder.line;
    const fits = !holder || (expected <= holder.endLine && (within?.span ?? span) === span);
    // Such a mark, by 0.1.0 or by hand, says nothing but its line.
    const isBare = !subject.version && !fingerprint && !within?.fingerprint && project.file(subject.file);
    return fits && (around === "current" || isBare) ? at(expected, around) : UNPLACED;
  }
  const twins = file.linesLike(fingerprint, holder);
  const status = around === "stale" ? "stale" : "current";
  if (among || !within) {
    const line = findAgain(twins, { fingerprint, among, isNamed: false, isUntouched: around === "current" });
    if (line === undefined || around !== "stale") return at(line, status);
    // One edit may take the line away, and write the same text elsewhere in its function.
    const now = file.neighbours(line);
    return subject.neighbours?.every((each, side) => each !== now[side]) ? UNPLACED : at(line, status);
  }
  // 0.1.0 did not note whether the line had twins, so in an edited function one that has moved may be another.
  const isInPlace = twins.some(({ item }) => item === expected);
  if (around === "current") return at(isInPlace ? expected : twins.length === 1 ? twins[0]?.item : undefined, status);
  return isInPlace && twins.length === 1 ? at(expected, status) : UNPLACED;
}

function findTest(
  { file, isUntouched }: Search,
  name: string,
  runsIn: string | undefined,
  { fingerprint, among, repeat }: { fingerprint?: string; among?: Among; repeat?: number },
): { test: Test; status: Placed["status"] } | undefined {
  const candidates = file.tests(name, runsIn);
  const answer = (test: Test | undefined, status?: Placed["status"]): ReturnType<typeof findTest> => {
    const now = candidates.find(({ item }) => item === test)?.fingerprint;
    return test && { test, status: status ?? statusOf(fingerprint, now) };
  };
  if (among) return answer(findAgain(candidates, { fingerprint, among, isUntouched, isNamed: true }));

  // 0.1.0 ended a test by its indentation, so its fingerprint may be of the test's start alone.
  const starts = candidates.map(({ item, around }) => {
    const start = file.lines && item.line ? linesOfTest(file.lines, item.line) : undefined;
    return { item, around, fingerprint: start && fingerprintOf(start.join("")) };
  });
  const whole = findAgain(candidates, { fingerprint, isUntouched, isNamed: false });
  const started = findAgain(starts, { fingerprint, isUntouched, isNamed: false });
  // The rows of one table share their text, and only their order tells them apart.
  const isTable = candidates.every(({ item }) => item.line === candidates[0]?.item.line);
  const row = isTable ? candidates[repeat ?? 0]?.item : undefined;
  const isSure = row && (candidates.length === 1 || answer(row)?.status === "current");
  return answer(whole) ?? answer(started, "unchecked") ?? answer(isSure ? row : undefined);
}

async function placeFinding(search: Search, subject: Of<"finding">): Promise<Placing> {
  const { project, file, isUntouched } = search;
  const { code, test: name, among, fingerprint } = subject;
  // A finding's id counts its namesakes, so it is found through its test.
  const first = name === undefined ? undefined : project.test({ file: subject.file, name });
  const onTest = first && findTest(search, first.name, first.project, subject);
  if (first && !onTest) return UNPLACED;
  const candidates = file.findings(code, name, onTest?.test.repeat);
  const sameId = candidates.find(({ item }) => item.id === subject.finding)?.item;
  const hasNamesakes = first && (among?.namesakes ?? 1) + file.tests(first.name, first.project).length > 2;
  const finding = onTest
    ? (sameId ?? (hasNamesakes && candidates.length === 1 ? candidates[0]?.item : undefined))
    : among
      ? findAgain(candidates, { fingerprint, among, isUntouched, isNamed: sameId !== undefined })
      : sameId;
  if (!finding) return UNPLACED;
  const target = { kind: "finding", finding } as const;
  const now = (await subjectOf(project, target)) as Of<"finding">;
  const said = statusOf(subject.said, now.said);
  // A finding on a whole file has no text of its own: it holds for as long as it is raised.
  const held = onTest?.status ?? "current";
  const status = said === "stale" || (held === "current" && QUOTING.has(code)) ? said : held;
  return { target, line: finding.line, status };
}

async function placingOf(project: Project, subject: Subject): Promise<Placing> {
  if (subject.kind === "edit") {
    return project.edits?.includes(subject.key) ? { status: "current", target: subject, line: subject.line } : UNPLACED;
  }
  const file = await openMarkedFile(project, subject.file);
  const search = { project, file, isUntouched: subject.version === file.version };
  if (subject.kind === "line") return placeLine(search, subject);
  if (subject.kind === "finding") return placeFinding(search, subject);
  if (subject.kind === "test") {
    const runsIn = subject.project ?? project.test({ file: subject.file, name: subject.name })?.project;
    const found = findTest(search, subject.name, runsIn, subject);
    return found
      ? { status: found.status, line: found.test.line, target: { kind: "test", test: found.test } }
      : UNPLACED;
  }
  const found = findFunction(search, subject);
  if (!found) return UNPLACED;
  const status = statusOf(subject.fingerprint, found.hash);
  return { status, line: found.line, target: { kind: "function", function: found } };
}

export async function place(project: Project, judgment: Judgment): Promise<Placed> {
  return { judgment, ...(await placingOf(project, judgment.subject)) };
}
