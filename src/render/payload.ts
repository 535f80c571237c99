import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { pack } from "../model/int-set.ts";
import type { Analysis } from "../model/report.ts";
import { mostTelling } from "../model/telling.ts";
import { editsOf } from "./change-diff.ts";
import type { Chunks, Core, TestRow } from "./chunks.ts";
import type { DashboardOptions } from "./dashboard-options.ts";
import { rowOf } from "./function-rows.ts";
import { marksWithoutSource } from "./marks-without-source.ts";
import type { ShownDiff } from "./shown-diff.ts";
import { shownFinding } from "./shown-findings.ts";
import { enteredBy, textsOf } from "./texts.ts";
import { incompleteNotice } from "./wording.ts";

/** Large enough to compress well, small enough to unpack within a frame or two. */
const CHUNK_CHARACTERS = 300_000;

export function hasPerTestFacts({ facts }: Analysis): boolean {
  return facts.tests.some((test) => test.touches !== null);
}

function testRows({ report, facts }: Analysis, firstFunctions: number[]): TestRow[] {
  return facts.tests.map((test, index) => {
    const { file, project, name, line, endLine, outcome, assertions, flaky } = test;
    const reported = report.tests[index];
    return {
      file,
      project,
      name,
      line,
      endLine,
      outcome,
      assertions,
      flaky,
      owns: reported?.owns,
      smoke: reported?.smoke,
      checked: reported?.checked,
      code: reported?.code,
      excuse: reported?.excuse,
      reason: reported?.reason,
      repeat: test.repeat || undefined,
      milliseconds: test.milliseconds === undefined ? undefined : Math.round(test.milliseconds * 10) / 10,
      entered: test.touches === null ? null : pack(reported?.entered ?? enteredBy(test, firstFunctions)),
      traced: test.trace && true,
      types: (assertions === 0 && test.contacts?.includes("types")) || undefined,
    };
  });
}

function mutantRows({ report }: Analysis, source: boolean): Chunks["mutants"] {
  return (report.mutants ?? []).map(({ passedBy: _, original, replacement, advice, cause, ...mutant }) =>
    source ? { ...mutant, original, replacement, advice, cause } : mutant,
  );
}

function coreOf(analysis: Analysis, options: DashboardOptions, chunkOf: Map<string, number>, firsts: number[]): Core {
  const { verdict, reasons, totals, findings, waivers, patch, baseline, files } = analysis.report;
  const { title = "Coverage report", commit, source, judgments = [], judgmentsFile, opinions = [], service } = options;
  const sourcePaths = new Set(files.map((file) => file.path));
  return {
    findings: findings.map(shownFinding),
    baseline: baseline && {
      ...baseline,
      fixedFindings: mostTelling(baseline.fixedFindings).map((each) => ({
        ...shownFinding(each),
        fate: each.fate ?? "fixed",
      })),
    },
    ...{ verdict, reasons, totals, waivers, patch, title, commit, source, service },
    ...(source ? { judgments, judgmentsFile } : marksWithoutSource(judgments, judgmentsFile)),
    uncommitted: analysis.facts.uncommitted,
    projectKey: options.projectKey,
    writtenAt: options.writtenAt?.getTime(),
    incomplete: incompleteNotice(analysis.report),
    perTest: hasPerTestFacts(analysis),
    files: files.map(({ lines: { covered, missed }, ...file }, index) => ({
      ...file,
      lines: { covered: covered.length, total: covered.length + missed.length },
      functions: { first: firsts[index] ?? 0, count: analysis.facts.files[index]?.functions.length ?? 0 },
      chunk: chunkOf.get(file.path) ?? 0,
    })),
    testFiles: [...chunkOf].filter(([path]) => !sourcePaths.has(path)),
    // A reviewer may quote the code that it was shown.
    opinions: source
      ? opinions
      : opinions.map((opinion) => ({ ...opinion, rounds: opinion.rounds.map((round) => ({ ...round, output: "" })) })),
  };
}

/** Each chunk by name, as gzipped JSON in base 64. Chunks are compressed on other threads while the next is written. */
export async function packChunks(
  analysis: Analysis,
  options: DashboardOptions,
  diff?: ShownDiff,
): Promise<Map<string, string>> {
  const packing: Promise<[string, string]>[] = [];
  const add = (name: keyof Chunks, json: string): void => {
    const zipped = promisify(gzip)(json, { level: 3, chunkSize: 1 << 18 });
    packing.push(zipped.then((bytes) => [name, bytes.toString("base64")]));
  };

  const chunkOf = new Map<string, number>();
  let waiting: string[] = [];
  let size = 0;
  const texts = textsOf(analysis, options.source);
  for (const text of texts) {
    const json = JSON.stringify(text);
    chunkOf.set(text.path, packing.length);
    waiting.push(json);
    size += json.length;
    if (size < CHUNK_CHARACTERS && text !== texts.at(-1)) continue;
    add(`texts-${packing.length}`, `[${waiting.join(",")}]`);
    waiting = [];
    size = 0;
  }

  const firsts = [0];
  for (const file of analysis.facts.files) firsts.push((firsts.at(-1) ?? 0) + file.functions.length);
  const { files, functions } = analysis.report;
  const rows = files.flatMap((file, at) =>
    functions.slice(firsts[at], firsts[at + 1]).map((each) => rowOf(each, file)),
  );
  add("functions", JSON.stringify(rows));
  add("tests", JSON.stringify(testRows(analysis, firsts)));
  add("mutants", JSON.stringify(mutantRows(analysis, options.source)));
  if (diff) add("diff", JSON.stringify(diff));
  add("core", JSON.stringify({ ...coreOf(analysis, options, chunkOf, firsts), edits: diff && editsOf(diff) }));
  return new Map(await Promise.all(packing));
}
