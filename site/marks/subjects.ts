// From a thing on the page to the subject of a judgment, which names it so that a later report can find it again.
import type { Mark, Subject } from "../../src/model/judgments.ts";
import type { Finding, FunctionReport } from "../../src/model/report.ts";
import { digestOf, fingerprintOf } from "../../src/render/fingerprint.ts";
import type { TestName } from "../../src/render/links.ts";
import { findingTitle, testTitle } from "../../src/render/wording.ts";
import type { Project, Test } from "../data/project.ts";

export const MARK_WORDS: Record<Mark, string> = {
  agree: "Agree",
  "false-alarm": "False alarm",
  "needs-test": "Needs a test",
  accept: "Accept",
};

/** These accuse nobody: they ask whether a change was meant. */
const ACCEPTABLE = new Set(["behaviour-changed", "test-softened", "lock-broken", "test-aware-code"]);

/** The marks that suit a subject, the usual one first. */
export function marksFor(subject: Subject): Mark[] {
  if (subject.kind !== "finding") return ["needs-test", "agree", "false-alarm"];
  return [...(ACCEPTABLE.has(subject.code) ? (["accept"] as const) : []), "agree", "false-alarm", "needs-test"];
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

/** Tells targets apart within one report. */
export function keyOf(target: Target): string {
  if (target.kind === "finding") return `finding ${target.finding.id}`;
  if (target.kind === "edit") return `edit ${target.key} ${target.file}`;
  if (target.kind === "test") return `test ${target.test.index}`;
  if (target.kind === "line") return `line ${target.line} ${target.file}`;
  return `function ${target.function.line} ${target.function.name} ${target.function.file}`;
}

async function testFingerprint(project: Project, test: Test | undefined): Promise<string | undefined> {
  return test && (await project.text(test.file))?.tests?.[test.index]?.fingerprint;
}

export async function subjectOf(project: Project, target: Target): Promise<Subject> {
  const { kind } = target;
  if (kind === "edit") return { kind, file: target.file, line: target.line, key: target.key, title: target.title };
  if (kind === "finding") {
    const { id, code, file, line, test, repeat } = target.finding;
    const fingerprint = await testFingerprint(
      project,
      test === undefined ? undefined : project.test({ file, name: test, repeat }),
    );
    const said = ACCEPTABLE.has(code) ? fingerprintOf(target.finding.message) : undefined;
    return { kind, file, line, finding: id, code, test, fingerprint, said };
  }
  if (kind === "function") {
    const { file, line, name, hash } = target.function;
    return { kind, file, line, name, fingerprint: hash };
  }
  if (kind === "test") {
    const { file, line, name, project: runsIn, repeat } = target.test;
    return {
      kind,
      file,
      line,
      name,
      project: runsIn,
      repeat,
      fingerprint: await testFingerprint(project, target.test),
    };
  }
  const { file, line } = target;
  const text = (await project.text(file))?.lines?.[line - 1];
  const holder = project.functionAt(file, line);
  const within = holder && { name: holder.name, offset: line - holder.line, fingerprint: holder.hash };
  return { kind, file, line, fingerprint: text === undefined ? undefined : fingerprintOf(text), within };
}

/** The same for two readers who mark the same thing, wherever it has moved. */
export function idOf(project: Project, subject: Subject): string {
  const { kind, file } = subject;
  if (kind === "finding") return `finding-${digestOf(subject.finding)}`;
  if (kind === "edit") return `edit-${digestOf(subject.key)}`;
  if (kind === "test") return `test-${testKey(subject)}`;
  if (kind === "line") {
    const { within, line, fingerprint } = subject;
    return `line-${digestOf([file, within?.name, within?.offset ?? line, fingerprint].join("\0"))}`;
  }
  // A getter and its setter share a name.
  const namesakes = project.functionsIn(file).filter(({ name }) => name === subject.name);
  return `function-${digestOf([file, subject.name, namesakes.findIndex(({ line }) => line === subject.line)].join("\0"))}`;
}

export function titleOf(subject: Subject): string {
  if (subject.kind === "finding") return `${subject.code}: ${findingTitle(subject)}`;
  if (subject.kind === "edit") return subject.title;
  if (subject.kind === "line") return subject.within ? `A line in ${subject.within.name}` : "A line";
  return testTitle(subject.name, subject.kind === "test" ? subject.repeat : undefined);
}
