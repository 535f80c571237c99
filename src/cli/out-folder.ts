import { copyFileSync, existsSync, lstatSync, mkdtempSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import type { Command } from "commander";
import { messageOf, UsageError } from "../model/errors.ts";
import { atomicWrite } from "../system/atomic-write.ts";
import { foldersUpFrom } from "../system/paths.ts";

export const EVIDENCE_FILE = "evidence.json.gz";
/** The evidence from before a `run --changed`, which knows only the few tests that it ran. */
const EARLIER_EVIDENCE_FILE = ".earlier-evidence.gz";
/** What the last report wrote, so that the next can remove what is stale and nothing else. */
const WRITTEN_FILE = ".proofline-written";

export interface OutFlags {
  out?: string;
}

export function withOut(command: Command): Command {
  return command.option("--out <dir>", "the report's folder (default: reports/proofline in the root)");
}

/** Like any path that is typed, `--out` is relative to the current folder. */
export function outOf(root: string, { out }: OutFlags): string {
  return out === undefined ? join(root, "reports/proofline") : resolve(out);
}

export function diagnosticsPath(out: string): string {
  return join(out, "diagnostics.txt");
}

/** The last evidence of a run that `--changed` did not narrow. It may not exist. */
export function fullestEvidencePath(out: string): string {
  return join(out, existsSync(join(out, EARLIER_EVIDENCE_FILE)) ? EARLIER_EVIDENCE_FILE : EVIDENCE_FILE);
}

function stampOf(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? `${stats.size} ${stats.mtimeMs}` : undefined;
}

function writtenBefore(out: string): [string, unknown][] {
  try {
    const entries = Object.entries(JSON.parse(readFileSync(join(out, WRITTEN_FILE), "utf8")));
    return entries.filter(([name]) => !isAbsolute(name) && !name.split(/[/\\]/).includes(".."));
  } catch {
    return [];
  }
}

function replaceFiles(out: string, files: ReadonlyMap<string, string | Uint8Array>, narrowed: boolean): void {
  const before = writtenBefore(out);
  const names = new Set(files.keys());
  const earlier = narrowed && existsSync(fullestEvidencePath(out)) ? fullestEvidencePath(out) : undefined;
  if (earlier) names.add(EARLIER_EVIDENCE_FILE);
  if (earlier === join(out, EVIDENCE_FILE)) copyFileSync(earlier, join(out, EARLIER_EVIDENCE_FILE));
  if (!narrowed) rmSync(join(out, EARLIER_EVIDENCE_FILE), { force: true });

  for (const [name, content] of files) atomicWrite(join(out, name), content);
  for (const [name, stamp] of before) {
    // A file that has changed since we wrote it is someone else's now.
    if (!names.has(name) && stamp === stampOf(join(out, name))) rmSync(join(out, name));
  }
  const stamps = Object.fromEntries([...names].map((name) => [name, stampOf(join(out, name))]));
  atomicWrite(join(out, WRITTEN_FILE), JSON.stringify(stamps));
}

/** Only a real write tells: a folder may lie on a read-only mount, or be closed by rules that its mode does not show. */
export function checkOut(out: string): void {
  try {
    const found = foldersUpFrom(out).find((each) => lstatSync(each, { throwIfNoEntry: false })) ?? out;
    if (!statSync(found).isDirectory()) throw new Error(`${found === out ? "it" : found} is a file`);
    rmdirSync(mkdtempSync(join(found, ".proofline-")));
  } catch (error) {
    const cause = messageOf(error).replace(/, mkdtemp .*/s, "");
    throw new UsageError(`The report cannot go in ${out}: ${cause}. Give --out a folder that you can write to.`);
  }
}

/** Writes a report's files, and removes those of the last report that this one lacks. */
export function writeOutputs(out: string, files: ReadonlyMap<string, string | Uint8Array>, narrowed = false): void {
  try {
    replaceFiles(out, files, narrowed);
  } catch (error) {
    throw new UsageError(`The report cannot be written to ${out}: ${messageOf(error)}. Give --out a writable folder.`);
  }
}
