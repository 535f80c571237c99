// Temporary folders carry their process's id, so that a later run can clear those that `kill -9` left behind.
import { createHash } from "node:crypto";
import { lstatSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";

const NAME = /^proofline-[a-z]+-(\d+)-([0-9a-f]{4})-\w{6}$/;
/** Containers may share the folder, and a process id means something only in its own. */
const HOST = createHash("sha256").update(hostname()).digest("hex").slice(0, 4);
/** Time for what a killed run started to end, and a margin for containers that share a host name. */
const IDLE_MILLISECONDS = 60_000;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

export function clearAbandoned(parent: string): void {
  for (const name of readdirSync(parent)) {
    const [, pid, host] = NAME.exec(name) ?? [];
    if (host !== HOST || isRunning(Number(pid))) continue;
    try {
      const path = join(parent, name);
      if (Date.now() - lstatSync(path).mtimeMs > IDLE_MILLISECONDS) rmSync(path, { recursive: true, force: true });
    } catch {
      // It is another user's, or another run is clearing it.
    }
  }
}

/** A real path, which the caller removes. `kind` is one word. */
export function makeTemporaryFolder(kind: string): string {
  try {
    clearAbandoned(tmpdir());
  } catch {
    // A folder may allow writing and not listing.
  }
  return realpathSync.native(mkdtempSync(join(tmpdir(), `proofline-${kind}-${process.pid}-${HOST}-`)));
}
