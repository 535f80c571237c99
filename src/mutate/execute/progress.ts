import { isOpen, type KillMatrix } from "../results/kill-matrix.ts";

export interface Progress {
  tested: number;
  total: number;
  /** Absent until the pace is known. */
  secondsLeft?: number;
}

const REMEMBERED_READINGS = 30;

/** Gives a function to call about once a second. The time left follows the recent pace, as survivors come last and are slow. */
export function progressMeter(matrix: KillMatrix, now: () => number = () => performance.now()): () => Progress {
  const readings: { at: number; open: number }[] = [];
  return () => {
    let open = 0;
    let tested = 0;
    for (const pairs of matrix.pairsOfMutant.values()) {
      const left = pairs.filter(isOpen).length;
      open += left;
      if (left === 0) tested++;
    }
    const latest = { at: now(), open };
    readings.push(latest);
    if (readings.length > REMEMBERED_READINGS) readings.shift();
    const [first = latest] = readings;
    const pace = (first.open - open) / (latest.at - first.at);
    const secondsLeft = pace > 0 ? Math.ceil(open / pace / 1000) : undefined;
    return { tested, total: matrix.pairsOfMutant.size, secondsLeft };
  };
}

export function describeProgress({ tested, total, secondsLeft }: Progress): string {
  const counts = `Mutants: ${tested} of ${total} tested`;
  if (secondsLeft === undefined) return counts;
  return `${counts}, about ${secondsLeft < 90 ? `${secondsLeft} s` : `${Math.round(secondsLeft / 60)} min`} left`;
}
