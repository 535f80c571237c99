import type { Analysis } from "../model/report.ts";
import { mostTelling } from "../model/telling.ts";
import { cspHash, siteAsset } from "./assets.ts";
import { shownDiffOf } from "./change-diff.ts";
import { changePageOf } from "./change-page.ts";
import type { ServiceLinks } from "./chunks.ts";
import type { DashboardOptions } from "./dashboard-options.ts";
import { digestOf } from "./fingerprint.ts";
import { figure } from "./numbers.ts";
import { overviewOf } from "./overview.ts";
import { hasPerTestFacts, packChunks } from "./payload.ts";
import { renderTemplate } from "./template.ts";

export type { DashboardOptions, ServiceLinks };

export interface Dashboard {
  /** One page that holds everything. */
  file(): string;
  /** The same page without its data, and a script for each chunk. */
  site(): Map<string, string>;
}

/** Every diagram joins tests to code, so a report with no per-test facts does without Mermaid. */
function diagramsFor(analysis: Analysis): { hash: string; data: string } | undefined {
  return hasPerTestFacts(analysis) ? JSON.parse(siteAsset("diagrams/mermaid.json")) : undefined;
}

function tabsOf({ report, facts }: Analysis, { opinions = [] }: DashboardOptions, opensOnChange: boolean): object[] {
  const tab = (label: string, present: unknown, count?: number): object[] =>
    present ? [{ label, view: label.toLowerCase(), count: count ? figure(count) : undefined }] : [];
  return [
    ...tab("Overview", opensOnChange),
    ...tab("Findings", true, mostTelling(report.findings).length),
    ...tab("Files", true),
    ...tab("Functions", report.functions.length),
    ...tab("Tests", facts.tests.length),
    ...tab("Mutants", report.mutants),
    ...tab("Patch", report.patch),
    ...tab("Baseline", report.baseline),
    ...tab("Opinions", opinions.length),
    ...tab("Marks", true),
  ];
}

export async function prepareDashboard(analysis: Analysis, options: DashboardOptions): Promise<Dashboard> {
  const diff = shownDiffOf(analysis, options.source);
  const packing = packChunks(analysis, options, diff);
  const script = siteAsset("dashboard.js");
  const style = siteAsset("dashboard.css");
  const diagrams = diagramsFor(analysis);
  const change = changePageOf(analysis, diff, options);
  const context = {
    title: options.title ?? "Coverage report",
    commit: options.commit?.slice(0, 8),
    uncommitted: analysis.facts.uncommitted,
    branch: options.branch,
    service: options.service,
    source: options.source,
    tabs: tabsOf(analysis, options, change !== undefined),
    overview: overviewOf(analysis, options),
    change,
    pullRequest: options.pullRequest,
    hasDiff: diff !== undefined,
    script,
    style,
  };
  const chunks = await packing;
  if (diagrams) chunks.set("mermaid", diagrams.data);

  const policy = (...scripts: string[]): string =>
    [
      "default-src 'none'",
      `script-src ${[cspHash(script), ...(diagrams ? [diagrams.hash] : []), ...scripts].join(" ")}`,
      `style-src ${cspHash(style)}`,
      "img-src data:",
      "font-src data:",
      ...(options.service ? ["connect-src 'self'"] : []),
      "base-uri 'none'",
      "form-action 'none'",
    ].join("; ");
  const listed = [...chunks].map(([name, data]) => ({ name, data }));
  return {
    file: () => renderTemplate("dashboard/page", { ...context, policy: policy(), chunks: listed }),
    site: () => {
      // The stamp keeps a cache from pairing this page with an earlier report's data.
      const stamp = digestOf(listed.map(({ data }) => data.slice(-16)).join());
      return new Map([
        ["index.html", renderTemplate("dashboard/page", { ...context, policy: policy("'self'"), stamp })],
        ...listed.map(({ name, data }) => [`data/${name}.js`, `document.currentScript.chunk="${data}";\n`] as const),
      ]);
    },
  };
}

export async function renderDashboard(analysis: Analysis, options: DashboardOptions): Promise<string> {
  return (await prepareDashboard(analysis, options)).file();
}
