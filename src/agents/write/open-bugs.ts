// Suspected bugs outlive their run and its report. Each stays open while its function's text is unchanged.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { UsageError } from "../../model/errors.ts";
import { hashText } from "../../model/hash.ts";
import { parseJson } from "../../model/json.ts";
import type { Report } from "../../model/report.ts";
import { suspectedBugSchema } from "../../model/writing.ts";
import { atomicWrite } from "../../system/atomic-write.ts";
import { readText } from "../../system/text.ts";
import { verdictPath } from "../hooks/last-verdict.ts";
import type { OpenBug } from "./suspected-bugs.ts";
import type { Named } from "./targets.ts";

const entrySchema = z.object({
  file: z.string(),
  name: z.string(),
  /** Of the function's text. Those of other texts are kept, as a branch or an undo may bring them back. */
  hash: z.string(),
  bugs: z.array(
    suspectedBugSchema.extend({ path: z.string(), text: z.string(), callee: z.string(), run: z.string().optional() }),
  ),
});
type Entry = z.infer<typeof entrySchema>;

/** A function as it is now. */
export type Hashed = Omit<Entry, "bugs">;

const storePath = (root: string): string => join(dirname(verdictPath(root)), "suspected-bugs.json");
const isOf = (one: Named, other: Named): boolean => one.file === other.file && one.name === other.name;

export function readOpenBugs(root: string): Entry[] {
  const path = storePath(root);
  if (!existsSync(path)) return [];
  const nextStep = "Mend it, or delete it to forget the suspected bugs.";
  const { data } = z.array(entrySchema).safeParse(parseJson(readText(path), path, nextStep));
  if (!data) throw new UsageError(`${path} is no list of suspected bugs. ${nextStep}`);
  return data;
}

export function hashFunction(root: string, { functions }: Pick<Report, "functions">, { file, name }: Named): Hashed {
  const own = functions.filter((each) => isOf(each, { file, name }));
  const lines = own.length > 0 ? readText(join(root, file)).split(/\r?\n/) : [];
  return { file, name, hash: hashText(own.flatMap(({ line, endLine }) => lines.slice(line - 1, endLine)).join("\n")) };
}

/** Those of `run` itself are left out: resumed, it finds them again. */
export function readEarlierBugs(root: string, of: Hashed, run: string): OpenBug[] {
  const entry = readOpenBugs(root).find((each) => isOf(each, of) && each.hash === of.hash);
  return (entry?.bugs ?? []).filter((bug) => bug.run !== run).map((bug) => ({ ...bug, isEarlier: true }));
}

export function saveOpenBugs(root: string, of: Hashed, run: string, bugs: OpenBug[]): void {
  const all = readOpenBugs(root);
  const others = all.filter((each) => !isOf(each, of) || each.hash !== of.hash);
  const own = bugs.length > 0 ? [{ ...of, bugs: bugs.map((bug) => ({ run, ...bug })) }] : [];
  if (own.length > 0 || others.length < all.length) atomicWrite(storePath(root), JSON.stringify([...others, ...own]));
}

/** Gives what it forgot. */
export function dismissBugs(root: string, functions: Named[]): Entry[] {
  const all = readOpenBugs(root);
  const dismissed = all.filter((entry) => functions.some((each) => isOf(each, entry)));
  if (dismissed.length > 0)
    atomicWrite(storePath(root), JSON.stringify(all.filter((each) => !dismissed.includes(each))));
  return dismissed;
}
