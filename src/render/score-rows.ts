// A judge's scores, round by round, for the terminal and the dashboard.
import type { Opinion, Round } from "../model/opinion.ts";

export interface ScoreRow {
  name: string;
  /** One for each round, in order. */
  cells: { text: string; fell: boolean }[];
}

const rowName = ({ name, criterion }: Round["scores"][number]): string => criterion ?? name;

/** A change is from the last round that had a score. Of two scores for one thing, the lower counts. */
export function scoreRows({ criteria = [], rounds }: Pick<Opinion, "criteria" | "rounds">): ScoreRow[] {
  const names = new Set([...criteria, ...rounds.flatMap(({ scores }) => scores.map(rowName))]);
  return [...names].map((name) => {
    let last: number | undefined;
    const cells = rounds.map(({ scores }) => {
      const given = scores.filter((each) => rowName(each) === name);
      if (given.length === 0) return { text: "none", fell: false };
      const score = given.reduce((least, each) => Math.min(least, each.score), Infinity);
      const change = Number((score - (last ?? score)).toFixed(6));
      last = score;
      const words = change === 0 ? "" : ` (${change < 0 ? "fell" : "rose"} ${Math.abs(change)})`;
      return { text: `${score}${words}`, fell: change < 0 };
    });
    return { name, cells };
  });
}
