/** Edits that turn one into the other, a swap of neighbours counting as one. Past `limit` it is only known to be more. */
function distance(a: string, b: string, limit: number): number {
  if (Math.abs(a.length - b.length) > limit) return limit + 1;
  let older: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    let least = i;
    for (let j = 1; j <= b.length; j++) {
      const kept = (last[j - 1] as number) + (a[i - 1] === b[j - 1] ? 0 : 1);
      let best = Math.min(kept, (last[j] as number) + 1, (row[j - 1] as number) + 1);
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) {
        best = Math.min(best, (older[j - 2] as number) + 1);
      }
      row.push(best);
      least = Math.min(least, best);
    }
    if (least > limit) return limit + 1;
    [older, last] = [last, row];
  }
  return last[b.length] as number;
}

/** The candidate closest to `word`, case aside. By default, only one close enough to be a slip of the hand. */
export function nearest(
  word: string,
  candidates: Iterable<string>,
  limit: number = Math.max(2, Math.floor(word.length / 3)),
): string | undefined {
  const wanted = word.toLowerCase();
  let best: string | undefined;
  let allowed = limit;
  for (const candidate of candidates) {
    const found = distance(wanted, candidate.toLowerCase(), allowed);
    if (found > allowed) continue;
    best = candidate;
    allowed = found - 1;
    if (allowed < 0) break;
  }
  return best;
}
