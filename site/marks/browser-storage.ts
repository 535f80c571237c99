// The reader's own changes, kept in this browser and merged over the marks of the project's file.
import type { Judgment } from "../../src/model/judgments.ts";
import { distinct } from "../../src/model/lists.ts";
import {
  historyOf,
  isJudgment,
  mergeJudgments,
  rootOf,
  supersedes,
  type Version,
  versionKey,
} from "../../src/model/merge-judgments.ts";
import type { Core } from "../../src/render/chunks.ts";
import { recallJson, recallKeys, remember } from "../data/storage.ts";
import { noteExport, updateFiled } from "./filed.ts";
import { type MarkStorage, Overtaken, type Stored } from "./storage.ts";

/** Where there is nothing else, a key is the title, so these must not look like the keys of 0.1.0. */
const MARKS = "marks@";

function versionsIn(stored: unknown): Version[] {
  const isVersion = (each: Partial<Judgment> | null): boolean =>
    typeof each?.id === "string" &&
    !Number.isNaN(Date.parse(each.at ?? "")) &&
    (!("subject" in each) || !!each.subject?.file);
  return Array.isArray(stored) ? stored.filter(isVersion) : [];
}

function readProject(key: string): { title?: string; versions: Version[] } {
  const stored = recallJson(key) as { title?: string; versions?: unknown } | undefined;
  return { title: stored?.title, versions: versionsIn(stored?.versions) };
}

export function browserStorage(core: Core): MarkStorage {
  const { title, projectKey = title } = core;
  const key = MARKS + projectKey;
  const filedKey = `filed@${projectKey}`;
  const inFile: Version[] = [...core.judgments, ...(core.judgmentsFile?.removed ?? [])];
  /** What the browser would not store. */
  let unsaved: Version[] = [];
  let isAtRisk = false;

  // Read afresh each time, as another tab may have written.
  const readOwn = (): Version[] => [...readProject(key).versions, ...unsaved];

  /** 0.1.0 kept marks by the title alone, so they may be any project's of that name. They are read, and never changed. */
  function readReleased(): { here: Version[]; others: Version[] } {
    const all = versionsIn(recallJson(`marks:${title}`));
    if (all.length === 0) return { here: [], others: [] };
    const known = new Set([...inFile, ...readOwn()].map(rootOf));
    const paths = new Set([...core.files.map(({ path }) => path), ...core.testFiles.map(([path]) => path)]);
    const fits = (each: Version): boolean => known.has(each.id) || (isJudgment(each) && paths.has(each.subject.file));
    return { here: all.filter(fits), others: all.filter((each) => !fits(each)) };
  }

  function read(): Stored {
    const { here, others } = readReleased();
    const own = readOwn();
    const all = [...here, ...inFile, ...own];
    // An edit stands over the state that it replaced, even where an older copy of the file has brought that back.
    const isAhead = (each: Version): boolean =>
      inFile.some((old) => rootOf(old) === rootOf(each) && supersedes(each, old));
    const lost = updateFiled(filedKey, core, [...here, ...own].filter(isJudgment)).filter((each) => !isAhead(each));
    const lostKeys = new Set(lost.map(versionKey));
    const known = new Set(all.map(rootOf));
    const namesakes = recallKeys(MARKS)
      .filter((each) => each !== key)
      .map(readProject)
      .flatMap((each) => (each.title === title ? each.versions : []));
    return {
      ...mergeJudgments(all.filter((each) => !lostKeys.has(versionKey(each)))),
      dropped: mergeJudgments(all).judgments.filter((each) => lostKeys.has(versionKey(each))),
      elsewhere: mergeJudgments([...others, ...namesakes]).judgments.filter((each) => !known.has(rootOf(each))),
      isAtRisk,
    };
  }

  async function write(version: Version, seen: Judgment | undefined): Promise<void> {
    const { judgments, removed, dropped } = read();
    const same = (each: Version): boolean => rootOf(each) === rootOf(version);
    const isSeen = (each: Version): boolean => same(each) && each.at === seen?.at;
    const rivals = judgments.filter(same);
    const theirs = rivals.find(({ id }) => id === version.id) ?? rivals[0];
    if (theirs && ![...judgments, ...dropped].some(isSeen)) throw new Overtaken(theirs);

    const replaces = historyOf([...(seen ? [seen] : []), ...removed.filter(same)]);
    let { at } = version;
    while (replaces.includes(at)) at = new Date(Date.parse(at) + 1).toISOString();
    const written = { ...version, id: rootOf(version), at, replaces };
    const isKept = (each: Version): boolean => !(same(each) && replaces.includes(each.at));
    const versions = distinct([...readOwn().filter(isKept), written], versionKey);
    isAtRisk = !remember(key, JSON.stringify({ title, versions }));
    unsaved = isAtRisk ? [...unsaved.filter(isKept), written] : [];
  }

  return {
    list: async () => read(),
    put: write,
    remove: (seen) => write({ id: seen.id, at: new Date().toISOString() }, seen),
    noteExport({ judgments, removed }) {
      isAtRisk = false;
      noteExport(filedKey, core, [...judgments, ...removed]);
    },
    location:
      "Marks are kept in this browser. Save them as proofline.judgments.json in the project to carry them into later reports.",
  };
}
