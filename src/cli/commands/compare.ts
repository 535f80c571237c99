import { resolve } from "node:path";
import type { Command } from "commander";
import { listSome, plural } from "../../model/phrases.ts";
import {
  compareWriters,
  LEAST_RUNS,
  type Measure,
  type Spread,
  type WriterComparison,
} from "../../mutate/targets/compare-writers.ts";
import { tableLines } from "../../render/terminal-table.ts";
import { plain } from "../../render/terminal-text.ts";
import { checkDistinct } from "../distinct-runs.ts";
import { type RootFlags, rootOf, withRoot } from "../flags.ts";
import { readTargets } from "../mutation-flags.ts";
import { readReport } from "../report-file.ts";

interface Flags extends RootFlags {
  with: string[];
  targets?: string;
  json?: boolean;
}

const READINGS = { noise: "is noise", "may-matter": "may matter", "worth-acting-on": "is worth acting on" };

function spreadText({ mean, deviation, least, most }: Spread): string {
  const spread = deviation === null ? "" : ` ± ${deviation.toFixed(1)} (${least.toFixed(1)}–${most.toFixed(1)})`;
  return `${mean.toFixed(1)}%${spread}`;
}

function readingText(title: string, { a, b, difference, reading }: Measure): string[] {
  if (reading === "cannot-tell") return [];
  const lead =
    difference === 0
      ? "neither leads"
      : `${difference > 0 ? "B" : "A"} leads by ${Math.abs(difference).toFixed(1)} points`;
  const overlap = reading !== "noise" && a.least <= b.most && b.least <= a.most;
  return [`${title}: ${lead}, which ${READINGS[reading]}.${overlap ? " The sides' runs overlap, so add more." : ""}`];
}

function describe({ runs, targets, mutants, leftOut, killRate, coverage }: WriterComparison): string[] {
  const measures = Object.entries({ "Kill rate": killRate, ...(coverage && { Coverage: coverage }) });
  const rows = measures.map(([title, { a, b, difference }]) => [
    title,
    spreadText(a),
    spreadText(b),
    `${difference > 0 ? "+" : ""}${difference.toFixed(1)}`,
  ]);
  const left = `Left out, as not every report has the same mutants of them: ${plain(listSome(leftOut))}.`;
  const tooFew = `Cannot tell: that takes ${LEAST_RUNS} runs a side, as one writer's runs can differ by several points.`;
  return [
    `Over the same ${plural(targets.length, "function")} and ${plural(mutants, "mutant")}: mean ± standard deviation (range)`,
    ...tableLines([["", `A, ${plural(runs.a, "run")}`, `B, ${plural(runs.b, "run")}`, "B − A"], ...rows]),
    ...(leftOut.length > 0 ? [left] : []),
    "",
    ...(killRate.reading === "cannot-tell" ? [tooFew] : measures.flatMap((each) => readingText(...each))),
  ];
}

function compare(first: string[], flags: Flags): void {
  const located = (path: string): string => (flags.root === undefined ? path : resolve(rootOf(flags), path));
  const [a = [], b = []] = [first, flags.with].map((side) =>
    side.map(located).map((name) => ({ name, report: readReport(name) })),
  );
  checkDistinct([...a, ...b]);
  const comparison = compareWriters(
    a,
    b,
    flags.targets === undefined ? undefined : readTargets(located(flags.targets)),
  );
  process.stdout.write(`${flags.json ? JSON.stringify(comparison, null, 2) : describe(comparison).join("\n")}\n`);
}

export function define(command: Command): void {
  withRoot(command)
    .argument("<a...>", "the first writer's reports from mutate or agent write: report.json files, or their folders")
    .requiredOption("--with <b...>", "the second writer's reports")
    .option("--targets <file>", "count only these functions (default: those that every report mutated)")
    .option("--json", "print the figures as JSON")
    .action(compare);
}
