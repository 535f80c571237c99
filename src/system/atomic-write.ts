import { randomUUID } from "node:crypto";
import { mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export interface WriteOptions {
  /** Wait for the disk, where the write must outlive a power cut. */
  durable?: boolean;
}

/** A reader sees the old file or the new one, never half of one. Makes the folder; keeps a symlink and the mode. */
export function atomicWrite(path: string, content: string | Uint8Array, { durable = false }: WriteOptions = {}): void {
  const old = statSync(path, { throwIfNoEntry: false });
  // A rename would replace /dev/stdout or a named pipe instead of writing to it.
  if (old && !old.isFile()) {
    writeFileSync(path, content);
    return;
  }
  const target = old ? realpathSync(path) : path;
  mkdirSync(dirname(target), { recursive: true });
  const draft = join(dirname(target), `.${randomUUID()}.tmp`);
  try {
    writeFileSync(draft, content, { flush: durable, mode: old ? old.mode & 0o777 : 0o666 });
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
