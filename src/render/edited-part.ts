// Where two texts differ. The browser bundles this file too.

/** A text in three parts: what it shares with the other at its start, what differs, and what it shares at its end. */
export type Edited = [start: string, differing: string, end: string];

/** In whole words. */
export function editedParts(before: string, after: string): [Edited, Edited] {
  const a: string[] = before.match(/\w+|\W/gu) ?? [];
  const b: string[] = after.match(/\w+|\W/gu) ?? [];
  const most = Math.min(a.length, b.length);
  let head = 0;
  while (head < most && a[head] === b[head]) head++;
  let tail = 0;
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const start = a.slice(0, head).join("");
  const end = a.slice(a.length - tail).join("");
  const partsOf = (text: string): Edited => [start, text.slice(start.length, text.length - end.length), end];
  return [partsOf(before), partsOf(after)];
}
