import { decode } from "./bytes.ts";

const SLOTS = 1 << 16;
let recent: (string | undefined)[] | undefined;

/** The text of these bytes. Every shard repeats the same names, and finding one again costs less than making a string. */
export function nameAt(bytes: Buffer, start: number, end: number): string {
  recent ??= new Array<string | undefined>(SLOTS).fill(undefined);
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ (bytes[at] as number), 0x01000193);
  const slot = (hash ^ (hash >>> 16)) & (SLOTS - 1);
  const known = recent[slot];
  if (known !== undefined && known.length === end - start) {
    let at = start;
    while (at < end && known.charCodeAt(at - start) === bytes[at]) at++;
    if (at === end) return known;
  }
  const name = decode(bytes, start, end);
  // Only ASCII is the same as characters and as bytes. Long names are not held on to.
  if (name.length < 256 && Buffer.byteLength(name) === name.length) recent[slot] = name;
  return name;
}
