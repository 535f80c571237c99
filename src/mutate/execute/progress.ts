import { isOpen, type Ledger } from "../results/kill-matrix.ts";

export interface Progress {
  judged: number;
  total: number;
  /** Absent until the pace is known. */
  secondsLeft?: number;
}

const REMEMBERED_READINGS = 30;

/** Gives a function to call about once a second. The time left follows the recent pace, as survivors come last and are slow. */
export function progressMeter(ledger: Ledger, now: () => number = () => performance.now()): () => Progress {
  const readings: { at: number; open: number }[] = [];
  return () => {
    let [open, judged] = [0, 0];
    for (const pairs of ledger.pairsOfMutant.values()) {
      const left = pairs.filter(isOpen).length;
      open += left;
      if (left === 0) judged++;
    }
    const latest = { at: now(), open };
    readings.push(latest);
    if (readings.length > REMEMBERED_READINGS) readings.shift();
    const [first = latest] = readings;
    const pace = (first.open - open) / (latest.at - first.at);
    const secondsLeft = pace > 0 ? Math.ceil(open / pace / 1000) : undefined;
    return { judged, total: ledger.pairsOfMutant.size, secondsLeft };
  };
}

export function describeProgress({ judged, total, secondsLeft }: Progress): string {
  const counts = `Mutants: ${judged} of ${total} judged`;
  if (secondsLeft === undefined) return counts;
  return `${counts}, about ${secondsLeft < 90 ? `${secondsLeft} s` : `${Math.round(secondsLeft / 60)} min`} left`;
}
