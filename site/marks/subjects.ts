// From a thing on the page to the subject of a judgment, which names it so that a later report can find it again.
import type { Among, Mark, Subject } from "../../src/model/judgments.ts";
import type { Finding, FunctionReport } from "../../src/model/report.ts";
import { digestOf, fingerprintOf } from "../../src/render/fingerprint.ts";
import type { TestName } from "../../src/render/links.ts";
import { findingTitle, testTitle } from "../../src/render/wording.ts";
import type { Project, Test } from "../data/project.ts";
import { amongOf, type Candidate } from "./lookalikes.ts";
import { type MarkedFile, openMarkedFile } from "./marked-file.ts";

const LONGEST_EXCERPT = 120;

export const MARK_WORDS: Record<Mark, string> = {
  agree: "Agree",
  "false-alarm": "False alarm",
  "needs-test": "Needs a test",
  accept: "Accept",
  comment: "Comment",
};

/** These accuse nobody: they ask whether a change was meant. */
const ACCEPTABLE = new Set(["behaviour-changed", "test-softened", "lock-broken", "test-aware-code"]);

/** Their messages hold values or code, which a report without the source leaves out. */
export const QUOTING = new Set(["behaviour-changed", "test-softened"]);

/** The marks that suit a subject. A new mark opens with the first, so that is never "accept": the note may object. */
export function marksFor(subject: Subject): Mark[] {
  if (subject.kind === "test" || subject.kind === "edit") return ["comment", "needs-test", "agree", "false-alarm"];
  if (subject.kind !== "finding") return ["needs-test", "agree", "false-alarm", "comment"];
  const usual: Mark[] = ["agree", "false-alarm", "needs-test"];
  return ACCEPTABLE.has(subject.code) ? ["comment", "accept", ...usual] : [...usual, "comment"];
}

export type Target =
  | { kind: "finding"; finding: Finding }
  | { kind: "function"; function: FunctionReport }
  | { kind: "test"; test: Test }
  | { kind: "line"; file: string; line: number }
  | { kind: "edit"; file: string; key: string; title: string; line?: number };

export function testKey({ file, name, project, repeat }: TestName): string {
  return digestOf([file, name, project ?? "", repeat ?? 0].join("\0"));
}

/** Two functions can share a name and a line. */
const functionKey = ({ file, line, name, hash }: FunctionReport): string => `function ${line} ${hash} ${name} ${file}`;

/** Tells targets apart within one report. */
export function keyOf(target: Target): string {
  if (target.kind === "finding") return `finding ${target.finding.id}`;
  if (target.kind === "edit") return `edit ${target.key} ${target.file}`;
  if (target.kind === "test") return `test ${target.test.index}`;
  if (target.kind === "line") return `line ${target.line} ${target.file}`;
  return functionKey(target.function);
}

function likenessOf<Item>(candidates: Candidate<Item>[], item: Item): { fingerprint?: string; among?: Among } {
  return { fingerprint: candidates.find((each) => each.item === item)?.fingerprint, among: amongOf(candidates, item) };
}

function functionLikeness(marked: MarkedFile, own: FunctionReport): ReturnType<typeof likenessOf> {
  const namesakes = marked.functions(own.name).filter(({ item }) => item.name === own.name);
  return likenessOf(namesakes, namesakes.find(({ item }) => functionKey(item) === functionKey(own))?.item);
}

function fileOf(target: Target): string {
  if (target.kind === "finding") return target.finding.file;
  if (target.kind === "function") return target.function.file;
  return target.kind === "test" ? target.test.file : target.file;
}

export async function subjectOf(project: Project, target: Target): Promise<Subject> {
  const { kind } = target;
  const file = fileOf(target);
  if (kind === "edit") return { kind, file, line: target.line, key: target.key, title: target.title };
  const marked = await openMarkedFile(project, file);
  const { version } = marked;
  if (kind === "finding") {
    const { id, code, line, test: name, repeat, message } = target.finding;
    const test = name === undefined ? undefined : project.test({ file, name, repeat });
    const likeness = test
      ? likenessOf(marked.tests(test.name, test.project), test)
      : likenessOf(
          marked.findings(code, name, repeat),
          project.allFindings.find((each) => each.id === id),
        );
    const said = ACCEPTABLE.has(code) && (project.source || !QUOTING.has(code)) ? fingerprintOf(message) : undefined;
    return { kind, file, line, finding: id, code, test: name, ...likeness, version, said };
  }
  if (kind === "function") {
    const { line, name } = target.function;
    return { kind, file, line, name, ...functionLikeness(marked, target.function), version };
  }
  if (kind === "test") {
    const { line, name, project: runsIn, repeat } = target.test;
    const likeness = likenessOf(marked.tests(name, runsIn), project.tests[target.test.index]);
    return { kind, file, line, name, project: runsIn, repeat, ...likeness, version };
  }
  const { line } = target;
  const text = marked.lines?.[line - 1];
  const holder = project.functionAt(file, line);
  const within = holder && {
    name: holder.name,
    offset: line - holder.line,
    span: holder.endLine - holder.line,
    ...functionLikeness(marked, holder),
  };
  const likeness = text !== undefined && likenessOf(marked.linesLike(fingerprintOf(text), holder), line);
  const neighbours = text === undefined ? undefined : marked.neighbours(line);
  return {
    kind,
    file,
    line,
    excerpt: text?.trim().slice(0, LONGEST_EXCERPT),
    neighbours,
    ...likeness,
    version,
    within,
  };
}

/** The same for two readers who mark the same thing in one report, and never one of `taken`, which are on other things. */
export function idOf(subject: Subject, taken: ReadonlySet<string>): string {
  let digest = digestOf(JSON.stringify(subject));
  while (taken.has(`${subject.kind}-${digest}`)) digest = digestOf(digest);
  return `${subject.kind}-${digest}`;
}

export function titleOf(subject: Subject): string {
  if (subject.kind === "finding") return `${subject.code}: ${findingTitle(subject)}`;
  if (subject.kind === "edit") return subject.title;
  if (subject.kind === "line") return subject.within ? `A line in ${subject.within.name}` : "A line";
  return testTitle(subject.name, subject.kind === "test" ? subject.repeat : undefined);
}
