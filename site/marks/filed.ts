// Which of this browser's marks have reached the project's file. From then on the file decides: if one is taken out of
// it by hand, or by a release that noted no removals, this browser must not put it back.
import { type Version, versionKey } from "../../src/model/merge-judgments.ts";
import type { Core } from "../../src/render/chunks.ts";
import { recallJson, remember } from "../data/storage.ts";

interface Filing {
  /** By `versionKey`: a report that was written from this time on should have it. */
  since: Record<string, number>;
  /** The last export: when it was, what the file had then, and what the export had. */
  exported?: { at: number; before?: string[]; keys: string[] };
}

const keysInFile = ({ judgments, judgmentsFile }: Core): string[] | undefined =>
  judgmentsFile && [...judgments, ...judgmentsFile.removed].map(versionKey);

const readFiling = (key: string): Filing => ({ since: {}, ...(recallJson(key) as Partial<Filing>) });

/** The file has changed since, and has something that only the export had, or nothing that the export lacked. */
function comesFrom({ before, keys }: NonNullable<Filing["exported"]>, inFile: Set<string>): boolean {
  const had = new Set(before);
  const exported = new Set(keys);
  if (before && had.size === inFile.size && before.every((key) => inFile.has(key))) return false;
  return keys.some((key) => !had.has(key) && inFile.has(key)) || [...inFile].every((key) => exported.has(key));
}

export function noteExport(key: string, core: Core, versions: Version[]): void {
  const exported = { at: Date.now(), before: keysInFile(core), keys: versions.map(versionKey) };
  remember(key, JSON.stringify({ ...readFiling(key), exported }));
}

/** Notes which of `own` the file has, and gives those that it had and has lost. An older report shows no loss. */
export function updateFiled(key: string, core: Core, own: Version[]): Version[] {
  const { writtenAt, judgmentsFile } = core;
  if (!judgmentsFile || judgmentsFile.damage || writtenAt === undefined) return [];
  const inFile = new Set(keysInFile(core));
  const filing = readFiling(key);
  const { exported } = filing;
  const landed = new Set(exported && exported.at < writtenAt && comesFrom(exported, inFile) ? exported.keys : []);
  const arrived = own
    .map(versionKey)
    .filter((each) => filing.since[each] === undefined && (inFile.has(each) || landed.has(each)));
  for (const each of arrived) filing.since[each] = writtenAt;
  if (arrived.length > 0) remember(key, JSON.stringify(filing));
  return own.filter(
    (each) => !inFile.has(versionKey(each)) && (filing.since[versionKey(each)] ?? Infinity) <= writtenAt,
  );
}
