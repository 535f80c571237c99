// The page's marks, each placed in this report.
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../src/model/errors.ts";
import type { Judgment, JudgmentsFile } from "../../src/model/judgments.ts";
import { compareText, groupBy } from "../../src/model/lists.ts";
import type { Version } from "../../src/model/merge-judgments.ts";
import type { Core } from "../../src/render/chunks.ts";
import type { Project } from "../data/project.ts";
import { browserStorage } from "./browser-storage.ts";
import { DRAFTS, type Drafts, draftsOf } from "./drafts.ts";
import { type Placed, place } from "./placing.ts";
import { type MarkStorage, type Stored, serviceStorage } from "./storage.ts";
import { keyOf, type Target } from "./subjects.ts";

export interface Marks extends Pick<Stored, "dropped" | "elsewhere" | "isAtRisk"> {
  all: Placed[];
  /** The newest of `allOn`. */
  on(target: Target): Placed | undefined;
  /** More than one where readers marked it without seeing each other's marks. Newest first. */
  allOn(target: Target): Placed[];
  drafts: Placed[];
  draftOn(target: Target): Placed | undefined;
  readOnly: boolean;
  location: string;
  /** Why the marks could not be loaded. */
  trouble?: string;
  file?: Core["judgmentsFile"];
}

const listeners = new Set<() => void>();
let stored: Stored = { judgments: [], removed: [], dropped: [], elsewhere: [], isAtRisk: false };
let marks: Marks = {
  ...stored,
  all: [],
  on: () => undefined,
  allOn: () => [],
  drafts: [],
  draftOn: () => undefined,
  readOnly: true,
  location: "",
  trouble: "",
};
let source: { core: Core; storage: MarkStorage; drafts: Drafts; project(): Promise<Project> };
let refreshing = Promise.resolve();

function update(change: Partial<Marks>): void {
  marks = { ...marks, ...change };
  for (const listener of listeners) listener();
}

/** A mark whose file cannot be loaded is still a mark. */
function placeAll(judgments: Judgment[]): Promise<Placed[]> {
  const placeOne = async (judgment: Judgment): Promise<Placed> => place(await source.project(), judgment);
  return Promise.all(
    judgments.map((judgment) => placeOne(judgment).catch((): Placed => ({ judgment, status: "unplaced" }))),
  );
}

function finderIn(all: Placed[]): (target: Target) => Placed[] {
  const newestFirst = all.toSorted((a, b) => Date.parse(b.judgment.at) - Date.parse(a.judgment.at));
  const byKey = groupBy(newestFirst, ({ target }) => target && keyOf(target));
  return (target) => byKey.get(keyOf(target)) ?? [];
}

async function readMarks(): Promise<void> {
  const { core, storage } = source;
  try {
    stored = await storage.list();
    const { judgments, dropped, elsewhere, isAtRisk } = stored;
    const all = await placeAll(judgments);
    const allOn = finderIn(all);
    const readOnly = core.service?.readOnly ?? false;
    update({
      all,
      allOn,
      on: (target) => allOn(target)[0],
      dropped,
      elsewhere,
      isAtRisk,
      readOnly,
      trouble: undefined,
    });
  } catch (error) {
    update({ trouble: messageOf(error) });
  }
}

async function readDrafts(): Promise<void> {
  const drafts = await placeAll(source.drafts.list());
  const draftsOn = finderIn(drafts);
  update({ drafts, draftOn: (target) => draftsOn(target)[0] });
}

/** One at a time, so that a slow answer cannot undo a later one. */
function inTurn(read: () => Promise<void>): Promise<void> {
  refreshing = refreshing.then(read);
  return refreshing;
}

export async function refreshDrafts(): Promise<Marks> {
  await inTurn(readDrafts);
  return marks;
}

/** `project` is called only where there is a mark to place. */
export async function startMarks(core: Core, project: () => Promise<Project>): Promise<void> {
  const storage = core.service?.marks ? serviceStorage(core.service, core.service.marks) : browserStorage(core);
  source = { core, project, storage, drafts: draftsOf(core) };
  marks = { ...marks, location: storage.location, file: core.judgmentsFile };
  addEventListener("storage", ({ key }) => inTurn(key?.includes(DRAFTS) ? readDrafts : readMarks));
  addEventListener("beforeunload", (event) => {
    if (marks.isAtRisk || source.drafts.isAtRisk()) event.preventDefault();
  });
  await inTurn(readMarks);
  await refreshDrafts();
}

export async function changeMarks(change: (storage: MarkStorage) => Promise<void>): Promise<void> {
  // A refusal may mean that someone else's mark is there.
  await change(source.storage).finally(() => inTurn(readMarks));
}

export function currentDrafts(): Drafts {
  return source.drafts;
}

/** The text of the project's file. It is sorted by id, so that its diff shows only what changed. */
export function exportMarks(): string {
  const byId = (a: Version, b: Version): number => compareText(a.id, b.id) || compareText(a.at, b.at);
  const { judgments, removed } = stored;
  const file: JudgmentsFile = {
    format: "proofline-judgments",
    formatVersion: 1,
    judgments: judgments.toSorted(byId),
    ...(removed.length > 0 && { removed: removed.toSorted(byId) }),
  };
  source.storage.noteExport(stored);
  update({ isAtRisk: false });
  return `${JSON.stringify(file, null, 2)}\n`;
}

export function useMarks(): Marks {
  const [, setSeen] = useState(marks);
  useEffect(() => {
    const listener = (): void => setSeen(marks);
    listeners.add(listener);
    listener();
    return () => void listeners.delete(listener);
  }, []);
  return marks;
}
