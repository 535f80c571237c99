// Questions about a commit. Only the answer crosses back to the process that serves requests.

import { compareReports } from "../../analyse/queries/compare.ts";
import { type Answer, whoRan } from "../../analyse/queries/who.ts";
import type { Comparison, Report } from "../../model/report.ts";
import type { Loader, StoredCommit } from "../compute/loader.ts";
import { cutPage, type Page } from "../http/paging.ts";
import { Problem } from "../http/problem.ts";
import type { Window } from "../store/commits.ts";

export type ListName = "files" | "functions" | "tests" | "findings";

/** Each item gets its `index` in the Report, which is what `entered` and `owns` refer to. */
export async function loadList(
  {
    commit,
    list,
    where,
    window,
  }: { commit: StoredCommit; list: ListName; where: Record<string, unknown>; window: Window },
  loader: Loader,
): Promise<Page<object>> {
  const items: Record<string, unknown>[] = (await loader.analysis(commit)).report[list];
  const wanted = Object.entries(where).filter(([, value]) => value !== undefined);
  const matching = [...items.keys()].filter((index) => wanted.every(([name, value]) => items[index]?.[name] === value));
  const page = cutPage(matching, window);
  return { ...page, items: page.items.map((index) => ({ index, ...items[index] })) };
}

export interface WhoRan extends Page<Answer["tests"][number]>, Pick<Answer, "headline" | "complete"> {
  state: Report["files"][number]["state"];
  covered: boolean | null;
}

export async function loadWhoRan(
  { commit, file, line, window }: { commit: StoredCommit; file: string; line: number; window: Window },
  loader: Loader,
): Promise<WhoRan> {
  const analysis = await loader.analysis(commit);
  const found = analysis.report.files.find(({ path }) => path === file);
  if (!found)
    throw new Problem(404, `This commit's report has no file ${file}. Give its path from the project's root.`);
  const { headline, complete, tests } = whoRan(analysis, file, String(line));
  const covered = found.lines.covered.includes(line) || (found.lines.missed.includes(line) ? false : null);
  return { ...cutPage(tests, window), headline, complete, state: found.state, covered };
}

type Side = Comparison["before"] & Pick<Report, "complete" | "incomplete">;

function sideOf({ verdict, totals, complete, incomplete }: Report): Side {
  return { verdict, totals, complete, incomplete };
}

export async function loadComparison(
  { base, commit }: { base: StoredCommit; commit: StoredCommit },
  loader: Loader,
): Promise<Comparison & { before: Side; after: Side }> {
  const before = (await loader.analysis(base)).report;
  const after = await loader.analysis(commit);
  return { ...compareReports(before, after), before: sideOf(before), after: sideOf(after.report) };
}
