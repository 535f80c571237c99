// How the page marks each line of one file.

import { idleOneLiners } from "../../src/analyse/queries/idle-functions.ts";
import { type LineIndex, lineIndex } from "../../src/analyse/queries/line-index.ts";
import { unpack } from "../../src/model/int-set.ts";
import type { Coverage } from "../../src/render/chunks.ts";
import { counted } from "../../src/render/numbers.ts";
import type { Project } from "./project.ts";

/** `covered` is for a hit that the evidence gives to no test. The last three are lines that nothing hit. */
export type LineKind = "owner" | "stranger" | "loading" | "covered" | "missed" | "not-run" | "collection-failed";

export interface LineFact {
  kind: LineKind;
  tests: number;
}

export interface Branches {
  taken: number;
  total: number;
  /** The evidence's keys. */
  untaken: string[];
  /** The names of the functions on the line that nothing executed. */
  idle: string[];
}

export interface LineFacts extends LineIndex {
  /** Coverable lines only, ascending. */
  byLine: Map<number, LineFact>;
  /** Lines in code that ran with a branch or a function that did not. A condition's later lines are not coverable, and can be here. */
  partial: Map<number, Branches>;
}

export function lineFacts(project: Project, path: string, coverage: Coverage): LineFacts {
  const file = project.file(path);
  const functions = project.functionsIn(path);
  const index = lineIndex({ runs: coverage.runs, owners: file?.owners ?? [], functions }, project.tests);
  const around = (line: number): typeof functions =>
    functions.filter((each) => each.line <= line && line <= each.endLine);
  const loaded = new Set(unpack(coverage.loaded));
  function hit(line: number): LineFact {
    const { tests, owned } = index.count(line);
    return { tests, kind: owned ? "owner" : tests > 0 ? "stranger" : loaded.has(line) ? "loading" : "covered" };
  }
  function miss(line: number): LineFact {
    const state = around(line).at(-1)?.state ?? file?.state;
    return { tests: 0, kind: state === "not-run" || state === "collection-failed" ? state : "missed" };
  }

  const facts = [
    ...unpack(coverage.covered).map((line) => [line, hit(line)] as const),
    ...unpack(coverage.missed).map((line) => [line, miss(line)] as const),
  ];
  const byLine = new Map(facts.sort(([a], [b]) => a - b));
  const partial = new Map<number, Branches>();
  for (const [line, total, untaken] of coverage.partial) {
    const fact = byLine.get(line);
    const ran = fact ? !isGap(fact) : (around(line).at(-1) ?? file)?.state === "measured";
    if (ran) partial.set(line, { taken: total - untaken.length, total, untaken, idle: [] });
  }
  for (const { line, name } of idleOneLiners(functions)) {
    if (!byLine.has(line) || isGap(byLine.get(line))) continue;
    const known = partial.get(line) ?? { taken: 0, total: 0, untaken: [], idle: [] };
    partial.set(line, { ...known, idle: [...known.idle, name] });
  }
  return { ...index, byLine, partial };
}

export function isGap(fact: LineFact | undefined): boolean {
  return fact?.kind === "missed" || fact?.kind === "not-run" || fact?.kind === "collection-failed";
}

/** The classes that give a line its colour and sign. */
export function lineLook(facts: Pick<LineFacts, "byLine" | "partial"> | undefined, line: number): string {
  const fact = facts?.byLine.get(line);
  return [fact && `is-${fact.kind}`, facts?.partial.has(line) && "is-partial"].filter(Boolean).join(" ");
}

/** "1 of 2 branches", or "put did not run" */
export function partlyText({ taken, total, idle }: Branches): string {
  if (idle.length === 0) return `${taken} of ${counted(total, "branch", "branches")}`;
  return `${idle.length === 1 ? idle[0] : counted(idle.length, "function")} did not run`;
}

export const LINE_WORDS: Record<LineKind, { title: string; meaning: string }> = {
  owner: { title: "Its owner", meaning: "A test that owns this code ran it." },
  stranger: {
    title: "Other tests only",
    meaning: "Tests ran it. None is its owner, a test whose path names this code.",
  },
  loading: { title: "Loading only", meaning: "It ran while a module was loading, and for no test." },
  covered: { title: "Covered", meaning: "It ran. The evidence does not say for which test." },
  missed: { title: "Missed", meaning: "Tests ran here, and nothing executed this line." },
  "not-run": { title: "Not run", meaning: "No test for this code ran, and nothing else executed it." },
  "collection-failed": { title: "Collection failed", meaning: "Its data is missing, so whether it ran is not known." },
};
