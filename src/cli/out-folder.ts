import { existsSync, lstatSync, mkdtempSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import type { Command } from "commander";
import { messageOf, UsageError } from "../model/errors.ts";
import { atomicWrite } from "../system/atomic-write.ts";
import { foldersUpFrom } from "../system/paths.ts";

export const EVIDENCE_FILE = "evidence.json.gz";
/** The evidence of the last whole run, while later ones ran only some of the tests. */
const EARLIER_EVIDENCE_FILE = ".earlier-evidence.gz";
/** It is there while the evidence is of such a run. */
const NARROWED_FILE = ".narrowed";
/** What is left to do, for `next`. */
export const WORK_FILE = ".work.json";
/** Nobody else has a reason to write these, so they go even where a copy of the folder has lost their stamps. */
const OURS_ALONE = [NARROWED_FILE, WORK_FILE];
/** What the last report wrote, so that the next can remove what is stale and nothing else. */
export const WRITTEN_FILE = ".proofline-written";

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

/** The last evidence of a whole run, or if there was none, of any. It may not exist. */
export function fullestEvidencePath(out: string): string {
  return join(out, existsSync(join(out, EARLIER_EVIDENCE_FILE)) ? EARLIER_EVIDENCE_FILE : EVIDENCE_FILE);
}

/** These are not written with a report, and hold source or what tests printed. */
export function removeFilesWithSource(out: string): void {
  removeFile(join(out, EARLIER_EVIDENCE_FILE));
  removeFile(diagnosticsPath(out));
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

function removeFile(path: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === false) rmSync(path);
}

function keepWholeEvidence(out: string, narrowed: boolean): void {
  const earlier = join(out, EARLIER_EVIDENCE_FILE);
  const last = join(out, EVIDENCE_FILE);
  if (!narrowed) rmSync(earlier, { force: true });
  else if (!existsSync(earlier) && existsSync(last) && !existsSync(join(out, NARROWED_FILE)))
    atomicWrite(earlier, readFileSync(last));
}

function replaceFiles(out: string, given: ReadonlyMap<string, string | Uint8Array>, narrowed: boolean): void {
  const before = writtenBefore(out);
  const files = narrowed ? new Map([[NARROWED_FILE, ""], ...given]) : given;
  const written = new Set([EARLIER_EVIDENCE_FILE]);
  try {
    keepWholeEvidence(out, narrowed);
    for (const [name, content] of files) {
      atomicWrite(join(out, name), content);
      written.add(name);
    }
  } catch (error) {
    for (const name of [...files.keys()].filter((each) => !written.has(each))) removeFile(join(out, name));
    throw error;
  } finally {
    // A file that has changed since we wrote it is someone else's now.
    const stale = before.filter(([name, stamp]) => stamp === stampOf(join(out, name))).map(([name]) => name);
    for (const name of [...stale, ...OURS_ALONE]) if (!written.has(name)) removeFile(join(out, name));
  }
  const stamps = Object.fromEntries([...written].map((name) => [name, stampOf(join(out, name))]));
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

/**
 * Writes a report's files, and removes those of the last report that this one lacks. If a write fails, the rest of
 * the last report goes too, or its verdict would pass for this one's.
 */
export function writeOutputs(out: string, files: ReadonlyMap<string, string | Uint8Array>, narrowed = false): void {
  try {
    replaceFiles(out, files, narrowed);
  } catch (error) {
    throw new UsageError(
      `The report cannot be written to ${out}: ${messageOf(error)}. Make room, or give --out a writable folder.`,
    );
  }
}
