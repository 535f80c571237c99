// Temporary folders carry their process's id, so that a later run can clear those that `kill -9` left behind.
import { createHash } from "node:crypto";
import { lstatSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";

/** The host's mark and the id are short, as macOS allows a socket's whole path 103 bytes. */
const NAME = /^proofline-[a-z]+-([0-9a-f]{3})([0-9a-z]+)-\w{6}$/;
/** Containers may share the folder, and a process id means something only in its own. */
export const HOST = createHash("sha256").update(hostname()).digest("hex").slice(0, 3);
/** A margin for containers that share a host name. */
const IDLE_MILLISECONDS = 60_000;
const DAY_MILLISECONDS = 86_400_000;

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

function isAbandoned(path: string, name: string, killed: number | undefined): boolean {
  const [, host, id = ""] = NAME.exec(name) ?? [];
  const pid = Number.parseInt(id, 36);
  const idle = Date.now() - lstatSync(path).mtimeMs;
  if (host === HOST) return pid === killed || (idle > IDLE_MILLISECONDS && !isRunning(pid));
  if (idle < DAY_MILLISECONDS) return false;
  // With no process to ask about, only what it holds tells a run's folder from one that a person named.
  const entries = readdirSync(path);
  return entries.includes("modules") && entries.every((entry) => /^(modules|launch-\w{6})$/.test(entry));
}

/** `killed` is the id of a process that is known to have ended. */
export function clearAbandoned(parent: string, killed?: number): void {
  for (const name of readdirSync(parent).filter((each) => NAME.test(each) || /^proofline-\w{6}$/.test(each))) {
    try {
      const path = join(parent, name);
      if (isAbandoned(path, name, killed)) rmSync(path, { recursive: true, force: true });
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
  return realpathSync.native(mkdtempSync(join(tmpdir(), `proofline-${kind}-${HOST}${process.pid.toString(36)}-`)));
}
