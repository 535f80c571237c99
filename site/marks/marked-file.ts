// A file's functions, tests, findings and lines, as candidates for a mark.
import { answersTo } from "../../src/model/anonymous.ts";
import type { Finding, FunctionReport } from "../../src/model/report.ts";
import { digestOf, fingerprintOf } from "../../src/render/fingerprint.ts";
import type { OpenText, Project, Test } from "../data/project.ts";
import type { Candidate } from "./lookalikes.ts";

/** On each side. Fewer would often be only braces. */
const LINES_AROUND = 3;
const HAS_WORD = /[\p{L}\p{N}]/u;

type Span = Pick<Test, "line" | "endLine">;

export interface MarkedFile {
  lines?: string[];
  /** Changes with any edit of the file. Where there is no text, with any that the coverage shows. */
  version: string;
  functions(name: string): Candidate<FunctionReport>[];
  tests(name: string, runsIn: string | undefined): Candidate<Test>[];
  /** Fingerprints of the nearest lines above and below that hold more than punctuation. */
  neighbours(line: number): [string, string];
  /** Those of one code, on one test or on none. */
  findings(code: string, test: string | undefined, repeat?: number): Candidate<Finding>[];
  /** Those with this fingerprint in a function, or outside all functions. */
  linesLike(fingerprint: string, holder: FunctionReport | undefined): Candidate<number>[];
}

const fingerprints = new WeakMap<OpenText, string[]>();
const BLANK = fingerprintOf("");

function fingerprintsIn(text: OpenText | undefined): string[] {
  if (!text?.lines) return [];
  if (!fingerprints.has(text)) fingerprints.set(text, text.lines.map(fingerprintOf));
  return fingerprints.get(text) as string[];
}

function versionOf(project: Project, path: string, text: OpenText | undefined): string {
  if (text?.hash) return text.hash;
  const places = [...project.functionsIn(path), ...project.testsIn(path)].map(({ name, line }) => [name, line]);
  return digestOf(text?.source ?? JSON.stringify([places, project.file(path)?.lines.total]));
}

export async function openMarkedFile(project: Project, path: string): Promise<MarkedFile> {
  const text = await project.text(path);
  const prints = fingerprintsIn(text);
  function beside(line: number, step: number): string[] {
    const found: string[] = [];
    for (let at = line - 1 + step; at >= 0 && at < prints.length && found.length < LINES_AROUND; at += step) {
      if (prints[at] !== BLANK) found.push(prints[at] as string);
    }
    return found;
  }
  const candidate = <Item>(item: Item, fingerprint?: string, first?: number, last = first): Candidate<Item> => ({
    item,
    fingerprint,
    around: () => (first && last && text?.lines ? digestOf(`${beside(first, -1)} ${beside(last, 1)}`) : undefined),
  });
  /** The name is on the first line. */
  const bodyOf = ({ line, endLine }: Span): string | undefined =>
    text?.lines && line && endLine && endLine > line + 1
      ? fingerprintOf(text.lines.slice(line, endLine).join(""))
      : undefined;
  const named = <Item extends Span>(item: Item, fingerprint: string | undefined, all: Item[]): Candidate<Item> => ({
    ...candidate(item, fingerprint, item.line, item.endLine),
    bodies: () => ({ own: bodyOf(item), others: all.filter(({ line }) => line !== item.line).map(bodyOf) }),
  });
  function neighbour(line: number, step: number): string {
    let at = line - 1 + step;
    while (at >= 0 && at < prints.length && !HAS_WORD.test(text?.lines?.[at] ?? "")) at += step;
    return prints[at] ?? BLANK;
  }
  const functions = project.functionsIn(path);
  const tests = project.testsIn(path);
  return {
    lines: text?.lines,
    version: versionOf(project, path, text),
    functions: (name) =>
      functions.filter((each) => answersTo(each.name, name)).map((each) => named(each, each.hash, functions)),
    tests: (name, runsIn) =>
      tests
        .filter((each) => each.name === name && each.project === runsIn)
        .map((each) => named(each, text?.tests?.[each.index]?.fingerprint, tests)),
    neighbours: (line) => [neighbour(line, -1), neighbour(line, 1)],
    findings: (code, test, repeat = 0) =>
      project.allFindings
        .filter(
          (each) => each.file === path && each.code === code && each.test === test && (each.repeat ?? 0) === repeat,
        )
        .map((each) => candidate(each, digestOf(each.message + (prints[(each.line ?? 0) - 1] ?? "")), each.line)),
    linesLike(fingerprint, holder) {
      const first = holder?.line ?? 1;
      return prints
        .slice(first - 1, holder?.endLine)
        .flatMap((each, at) => (each === fingerprint ? [first + at] : []))
        .filter((line) => holder || !project.functionAt(path, line))
        .map((line) => candidate(line, fingerprint, line));
    },
  };
}
