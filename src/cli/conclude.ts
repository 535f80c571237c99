import { appendFileSync, existsSync } from "node:fs";
import { basename, join, relative } from "node:path";
import type { Command } from "commander";
import { type Checked, recordVerdict } from "../agents/hooks/record-verdict.ts";
import { readOpinions } from "../agents/judge/saved-opinions.ts";
import { type AnalyseOptions, analyse } from "../analyse/analyse.ts";
import { isNarrowed } from "../analyse/complete.ts";
import { workAfter } from "../analyse/queries/next.ts";
import { encodeEvidence } from "../formats/evidence-file.ts";
import { baselineWithoutSource, withoutSource } from "../formats/without-source.ts";
import { newInDiff } from "../guard/change/new-in-diff.ts";
import { readHidden } from "../guard/lock/hidden.ts";
import { withoutHidden, withoutHiddenNames } from "../guard/lock/without-hidden.ts";
import { messageOf } from "../model/errors.ts";
import type { Evidence } from "../model/evidence.ts";
import type { Analysis, Report } from "../model/report.ts";
import { EXIT } from "../model/words.ts";
import { renderAnnotations } from "../render/annotations.ts";
import { type DashboardOptions, renderDashboard } from "../render/dashboard.ts";
import { renderJsonSummary } from "../render/json-summary.ts";
import { renderMutationElements } from "../render/mutation-elements.ts";
import { type OutputOptions, renderOutputs } from "../render/outputs.ts";
import { renderTerminal, verdictLine } from "../render/terminal.ts";
import { colorsFor } from "../render/terminal-text.ts";
import { atomicWrite } from "../system/atomic-write.ts";
import { changedLines, mergeBase } from "../system/git.ts";
import { relativePath } from "../system/paths.ts";
import { readText } from "../system/text.ts";
import { type RootFlags, rootOf } from "./flags.ts";
import { readStoredWork } from "./last-work.ts";
import {
  checkOut,
  EVIDENCE_FILE,
  type OutFlags,
  outOf,
  removeFilesWithSource,
  WORK_FILE,
  withOut,
  writeOutputs,
} from "./out-folder.ts";
import { readPageMarks } from "./page-marks.ts";
import { readReport } from "./report-file.ts";

export { outOf };

export interface ReportFlags extends OutFlags {
  base?: string;
  baseline?: string;
  strict?: boolean;
  site?: boolean;
  source?: boolean;
  json?: boolean;
}

type Files = ReadonlyMap<string, string | Uint8Array>;

export interface ConcludeOptions extends AnalyseOptions {
  /** More files for the report's folder. */
  files?: Files;
  render?: Partial<OutputOptions>;
  /** A command's own lines for the summary. */
  text?: string;
  /** False keeps the verdict from the stop hook. */
  record?: boolean;
  /** How `check` was asked, which decides whether its PASS stands for the suite. */
  checked?: Checked;
}

const baselines = new WeakMap<ReportFlags, Report>();

function readBaseline(flags: ReportFlags): Report | undefined {
  if (flags.baseline !== undefined && !baselines.has(flags)) baselines.set(flags, readReport(flags.baseline));
  return baselines.get(flags);
}

/** The flags of every command that writes a report. A wrong one is refused before the tests run, not after. */
export function withReportFlags(command: Command): Command {
  return withOut(command)
    .option("--base <ref>", "also report on the lines that changed since this commit")
    .option("--baseline <report.json>", "compare with an earlier report, and block on new findings only")
    .option("--strict", "block on any new fake test, skip or waiver")
    .option("--site", "also write the report as a static folder that loads files on demand")
    .option("--no-source", "leave source text and failures' values out of all output")
    .option("--json", "print a short summary as one line of JSON, before the verdict's line")
    .hook("preAction", () => {
      const flags = command.opts<ReportFlags & RootFlags>();
      const root = rootOf(flags);
      checkOut(outOf(root, flags));
      if (flags.base !== undefined) mergeBase(root, flags.base);
      readBaseline(flags);
    });
}

/** A patch threshold must not go unjudged on a pull request for want of `--base`. */
async function readPatchInCi({ parts }: Evidence, root: string): Promise<AnalyseOptions> {
  if (!parts.some(({ rules }) => rules?.thresholds.patch)) return {};
  return (await import("../service/client/patch.ts")).readPatchOfJob(root, process.env);
}

async function readGates(evidence: Evidence, root: string, flags: ReportFlags): Promise<AnalyseOptions> {
  const { base, strict } = flags;
  const given = readBaseline(flags);
  const baseline = given && flags.source === false ? baselineWithoutSource(given) : given;
  if (base === undefined) return { strict, baseline, ...(await readPatchInCi(evidence, root)) };
  const isNew = strict && !baseline ? newInDiff(root, base, evidence) : undefined;
  const isWritten = isNew && ((file: string, line?: number): boolean => isNew(file, line, "surroundings"));
  const isNewSkip = isNew && ((file: string, line?: number): boolean => isNew(file, line, "other-tests"));
  return { strict, baseline, isNew, isWritten, isNewSkip, patch: { base, lines: changedLines(root, base) } };
}

function readTitle(root: string): string {
  try {
    const { name } = JSON.parse(readText(join(root, "package.json")));
    return typeof name === "string" && name !== "" ? name : basename(root);
  } catch {
    return basename(root);
  }
}

/** GitHub wants paths from the top of the checkout. */
function prefixOf(root: string): string {
  const { GITHUB_WORKSPACE } = process.env;
  const prefix = GITHUB_WORKSPACE ? relativePath(GITHUB_WORKSPACE, root) : "";
  return prefix.startsWith("..") ? "" : prefix;
}

function tellGitHub({ report, facts }: Analysis, summary: string, prefix: string, stream: NodeJS.WriteStream): void {
  const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY } = process.env;
  if (GITHUB_ACTIONS !== "true") return;
  stream.write(renderAnnotations(report, facts, prefix));
  try {
    if (GITHUB_STEP_SUMMARY) appendFileSync(GITHUB_STEP_SUMMARY, `${summary}\n`);
  } catch (error) {
    console.error(`proofline: the job summary could not be written: ${messageOf(error)}. It is in summary.md.`);
  }
}

function readPageOptions(evidence: Evidence, root: string, out: string): Partial<DashboardOptions> {
  const title = readTitle(root);
  return {
    title,
    commit: evidence.parts.find((part) => part.commit)?.commit,
    tools: [...new Set(evidence.parts.flatMap((part) => part.tools))],
    writtenAt: new Date(),
    ...readPageMarks(root, title),
    opinions: readOpinions(out),
  };
}

/** Writes the page of the report in `out` again, with the opinions that are saved there now. */
export async function redrawDashboard(evidence: Evidence, root: string, out: string): Promise<void> {
  const analysis = { ...analyse(evidence), report: readReport(out) };
  const options = { source: analysis.sources.size > 0, ...readPageOptions(evidence, root, out) };
  atomicWrite(join(out, "index.html"), await renderDashboard(analysis, options));
}

/** As one would type it in the current folder. */
function typedPath(path: string): string {
  const near = relative(process.cwd(), path);
  return near.startsWith("..") ? path : near;
}

/** The end of every command that reports: analyse, write the files, print the summary and verdict, set the exit code. */
export async function conclude(
  collected: Evidence,
  root: string,
  flags: ReportFlags,
  options: ConcludeOptions = {},
): Promise<Report> {
  const out = outOf(root, flags);
  const source = flags.source !== false;
  const prefix = prefixOf(root);
  const hidden = readHidden(root, { skipsDamaged: true });
  const evidence = withoutHidden(source ? collected : withoutSource(collected), hidden);
  const analysis = analyse(evidence, { ...(await readGates(evidence, root, flags)), ...options });
  const { report } = analysis;

  const exists = (path: string): boolean => existsSync(join(root, path));
  const facts: [string, string | Uint8Array][] = [
    [EVIDENCE_FILE, encodeEvidence(evidence)],
    ["report.json", `${JSON.stringify(report)}\n`],
    // An earlier run's work may quote the source.
    [WORK_FILE, JSON.stringify(workAfter(analysis, source ? readStoredWork(out) : undefined, exists))],
    ...(options.files ?? []),
  ];
  if (report.mutants) facts.push(["mutation.json", renderMutationElements(analysis)]);
  const look = { source, site: flags.site, prefix, ...readPageOptions(evidence, root, out), ...options.render };
  const undrawn = `The verdict is ${report.verdict}. This page could not be drawn: see report.json.\n`;
  let pages = new Map(["index.html", "summary.md"].map((name) => [name, undrawn]));
  try {
    pages = await renderOutputs(analysis, look);
  } finally {
    // A page that cannot be drawn must not cost a long run its evidence.
    writeOutputs(out, new Map([...facts, ...pages]), isNarrowed(report));
  }
  if (!source) removeFilesWithSource(out);
  if (options.record !== false) recordVerdict(root, evidence, report, out, options.checked);

  const shown = withoutHiddenNames(analysis, hidden);
  process.stdout.write(
    flags.json
      ? renderJsonSummary(shown, typedPath(join(out, "report.json")), hidden?.isHidden)
      : renderTerminal(shown, {
          colors: colorsFor(process.stdout),
          page: typedPath(join(out, "index.html")),
          text: options.text,
        }),
  );
  // GitHub reads its commands from either stream.
  tellGitHub(shown, pages.get("summary.md") ?? "", prefix, flags.json ? process.stderr : process.stdout);
  process.stdout.write(verdictLine(report.verdict));
  process.exitCode = EXIT[options.stop ?? report.verdict];
  return report;
}
