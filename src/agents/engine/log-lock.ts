// Each run leaves a file with its process's id, and then looks for others. So two never both go on.
import { randomBytes } from "node:crypto";
import { readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../model/errors.ts";
import { HOST, isRunning } from "../../system/temporary.ts";

const NAME = /^\.running-(\w+)-(\d+)-\w+$/;
const TOUCH_MILLISECONDS = 10_000;
/** An id may be used again, and means nothing on another machine. A live run touches its file. */
const SILENT_MILLISECONDS = 600_000;

/** Gives the function that unlocks. */
export function lockLog(folder: string): () => void {
  const own = join(folder, `.running-${HOST}-${process.pid}-${randomBytes(4).toString("hex")}`);
  writeFileSync(own, "");
  for (const name of readdirSync(folder)) {
    const [, host, pid] = NAME.exec(name) ?? [];
    const path = join(folder, name);
    if (!pid || path === own) continue;
    const touched = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const isLive = Date.now() - touched < SILENT_MILLISECONDS && (host !== HOST || isRunning(Number(pid)));
    rmSync(isLive ? own : path, { force: true });
    if (!isLive) continue;
    throw new UsageError(
      `Another agent run (process ${pid}) is writing to ${folder}. Wait for it, or give --out another folder. If it has ended, delete ${name} there.`,
    );
  }
  const timer = setInterval(() => {
    try {
      utimesSync(own, new Date(), new Date());
    } catch {
      // Somebody removed the folder.
    }
  }, TOUCH_MILLISECONDS).unref();
  return () => {
    clearInterval(timer);
    rmSync(own, { force: true });
  };
}
