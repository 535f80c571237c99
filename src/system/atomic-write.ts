import { randomUUID } from "node:crypto";
import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";

export interface WriteOptions {
  /** Wait for the disk, where the write must outlive a power cut. */
  durable?: boolean;
}

/** Pieces let a large file be written without being held whole. */
type Content = string | Uint8Array | Iterable<Uint8Array>;

function writeAll(path: string, content: Content, mode?: number, durable = false): void {
  const file = openSync(path, "w", mode);
  try {
    const pieces = typeof content === "string" || content instanceof Uint8Array ? [content] : content;
    for (const piece of pieces) writeFileSync(file, piece);
    if (durable) fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

/** A reader sees the old file or the new one, never half of one. Makes the folder; keeps a symlink and the mode. */
export function atomicWrite(path: string, content: Content, { durable = false }: WriteOptions = {}): void {
  const old = statSync(path, { throwIfNoEntry: false });
  // A rename would replace /dev/stdout or a named pipe instead of writing to it.
  if (old && !old.isFile()) {
    writeAll(path, content);
    return;
  }
  const target = old ? realpathSync.native(path) : path;
  mkdirSync(dirname(target), { recursive: true });
  const draft = join(dirname(target), `.${randomUUID()}.tmp`);
  try {
    writeAll(draft, content, old ? old.mode & 0o777 : 0o666, durable);
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
