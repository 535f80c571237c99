// Texts that wait in a temporary file, so that each costs one small number in memory. A freed place is used again.
import { mkdtempSync, openSync, readSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, UsageError } from "../model/errors.ts";

/** A place in the file, in slots. Never 0. */
export type Shelved = number;

const SLOT = 128;
const HEADER = 4;
const FIRST_READ = 2048;

let file: number | undefined;
let end: Shelved = 1;
let buffer = Buffer.alloc(0);
/** By their number of slots. */
const freed = new Map<number, Shelved[]>();

const slotsFor = (size: number): number => Math.ceil(size / SLOT);

function open(): number {
  const folder = mkdtempSync(join(tmpdir(), "proofline-"));
  const opened = openSync(join(folder, "shelf"), "w+");
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  // Removed while it is open, it is gone however the process ends. Windows does not allow that.
  if (process.platform === "win32") process.once("exit", remove);
  else remove();
  return opened;
}

function makeRoom(size: number): void {
  if (buffer.length < size) buffer = Buffer.allocUnsafe(Math.max(size, FIRST_READ) * 2);
}

export function shelve(text: string): Shelved {
  makeRoom(HEADER + text.length * 3);
  const size = HEADER + buffer.write(text, HEADER);
  buffer.writeUInt32LE(size);
  const place = freed.get(slotsFor(size))?.pop() ?? end;
  if (place === end) end += slotsFor(size);
  try {
    file ??= open();
    for (let done = 0; done < size; ) done += writeSync(file, buffer, done, size - done, place * SLOT + done);
  } catch (error) {
    const cause = `A merge of this size needs a temporary file, which cannot be written: ${messageOf(error)}.`;
    throw new UsageError(`${cause} Set TMPDIR to a folder with room.`);
  }
  return place;
}

/** Frees the place. */
export function takeDown(place: Shelved): string {
  readSync(file as number, buffer, 0, FIRST_READ, place * SLOT);
  const size = buffer.readUInt32LE();
  if (size > FIRST_READ) readSync(file as number, buffer, 0, size, place * SLOT);
  if (freed.get(slotsFor(size))?.push(place) === undefined) freed.set(slotsFor(size), [place]);
  return buffer.toString("utf8", HEADER, size);
}
