// From a judgment, perhaps made on an earlier report, to the thing in this one that it is about.
import type { Judgment, Subject } from "../../src/model/judgments.ts";
import type { FunctionReport } from "../../src/model/report.ts";
import { fingerprintOf } from "../../src/render/fingerprint.ts";
import type { Project } from "../data/project.ts";
import { subjectOf, type Target } from "./subjects.ts";

export interface Placed {
  judgment: Judgment;
  /** `stale`: its text has changed since. `unchecked`: one of the two reports had no text to compare. */
  status: "current" | "stale" | "unchecked" | "unplaced";
  target?: Target;
  /** Where it stands now. */
  line?: number;
}

type Placing = Omit<Placed, "judgment">;

function statusOf(then: string | undefined, now: string | undefined): Placed["status"] {
  return then === undefined || now === undefined ? "unchecked" : then === now ? "current" : "stale";
}

function nearest<Item>(items: Item[], lineOf: (item: Item) => number, line: number): Item | undefined {
  return items.toSorted((a, b) => Math.abs(lineOf(a) - line) - Math.abs(lineOf(b) - line))[0];
}

function functionLike(
  project: Project,
  file: string,
  name: string,
  hash?: string,
  line = 1,
): FunctionReport | undefined {
  const namesakes = project.functionsIn(file).filter((each) => each.name === name);
  const unchanged = namesakes.filter((each) => each.hash === hash);
  return nearest(unchanged.length > 0 ? unchanged : namesakes, (each) => each.line, line);
}

async function placeLine(project: Project, subject: Extract<Subject, { kind: "line" }>): Promise<Placing> {
  const { file, within, fingerprint } = subject;
  const text = await project.text(file);
  const holder = within && functionLike(project, file, within.name, within.fingerprint, subject.line);
  if (!text || (within && !holder)) return { status: "unplaced" };

  const first = holder?.line ?? 1;
  const last = holder?.endLine ?? text.lines?.length ?? subject.line;
  const expected = Math.min(last, holder && within ? holder.line + within.offset : subject.line);
  const at = (line: number, status: Placed["status"]): Placing => ({
    status,
    line,
    target: { kind: "line", file, line },
  });
  const holderStatus = statusOf(within?.fingerprint, holder?.hash);
  if (!text.lines || fingerprint === undefined) return at(expected, holderStatus);

  const alike = text.lines
    .slice(first - 1, last)
    .flatMap((line, index) => (fingerprintOf(line) === fingerprint ? [first + index] : []));
  const found = nearest(alike, (line) => line, expected);
  return at(found ?? expected, found === undefined || holderStatus === "stale" ? "stale" : "current");
}

function targetOf(project: Project, subject: Exclude<Subject, { kind: "line" }>): Target | undefined {
  const { kind } = subject;
  if (kind === "edit") return project.edits?.includes(subject.key) ? subject : undefined;
  if (kind === "finding") {
    const finding = project.allFindings.find(({ id }) => id === subject.finding);
    return finding && { kind, finding };
  }
  if (kind === "test") {
    const test = project.test(subject);
    return test && { kind, test };
  }
  const found = functionLike(project, subject.file, subject.name, subject.fingerprint, subject.line);
  return found && { kind, function: found };
}

export async function place(project: Project, judgment: Judgment): Promise<Placed> {
  const { subject } = judgment;
  if (subject.kind === "line") return { judgment, ...(await placeLine(project, subject)) };
  const target = targetOf(project, subject);
  if (!target) return { judgment, status: "unplaced" };
  const now = await subjectOf(project, target);
  const { line, fingerprint } = now;
  if ("said" in subject && "said" in now && statusOf(subject.said, now.said) === "stale")
    return { judgment, target, line, status: "stale" };
  // A finding on a whole file has no text of its own: it holds for as long as it is raised.
  const whole = subject.kind === "edit" || (subject.kind === "finding" && subject.test === undefined);
  return { judgment, target, line, status: whole ? "current" : statusOf(subject.fingerprint, fingerprint) };
}
