import type { Count } from "../../../model/primitives.ts";
import { percentOf } from "../../../render/numbers.ts";
import type { CommitView } from "../api/history.ts";

const SERIES = ["executed", "project"] as const;

/** Percents of the chart's box, so that it fills any width and its text keeps its size. */
interface Point {
  x: number;
  y: number;
}

export interface Trend {
  ticks: { y: number; label: string }[];
  series: { name: (typeof SERIES)[number]; points: Point[]; segments: { from: Point; to: Point }[] }[];
  columns: { sha: string; left: number; width: number; gap: boolean; label: string }[];
}

const round = (value: number): number => Math.round(value * 100) / 100;
const percent = (count?: Count): number | undefined => (count?.total ? (count.covered * 100) / count.total : undefined);

function labelOf({ sha, verdict, totals }: CommitView): string {
  const figures = totals
    ? `, ${percentOf(totals.project)} of the project, ${percentOf(totals.executed)} of what was executed`
    : verdict === "INCONCLUSIVE"
      ? ""
      : ", incomplete";
  return `${sha.slice(0, 8)}: ${verdict}${figures}`;
}

/** Oldest first. A commit with no totals has no point, and no line crosses it. */
export function trendOf(commits: CommitView[]): Trend {
  const values = SERIES.map((name) => commits.map(({ totals }) => percent(totals?.[name])));
  const known = values.flat().filter((value) => value !== undefined);
  const low = Math.min(90, Math.floor(Math.min(...known, 100) / 10) * 10);
  const high = known.length === 0 ? 100 : Math.max(low + 10, Math.ceil(Math.max(...known) / 10) * 10);
  const yOf = (value: number): number => round(((high - value) * 100) / (high - low));
  const width = 100 / commits.length;

  return {
    ticks: [low, (low + high) / 2, high].map((value) => ({ y: yOf(value), label: `${value}%` })),
    series: SERIES.map((name, index) => {
      const points = (values[index] ?? []).map((value, at) =>
        value === undefined ? [] : [{ x: round((at + 0.5) * width), y: yOf(value) }],
      );
      const segments = points.flatMap(([from], at) => (from ? (points[at + 1] ?? []).map((to) => ({ from, to })) : []));
      return { name, points: points.flat(), segments };
    }),
    columns: commits.map((commit, at) => ({
      sha: commit.sha,
      left: round(at * width),
      width: round(width),
      gap: !commit.totals,
      label: labelOf(commit),
    })),
  };
}
