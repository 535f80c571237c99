import type { Part } from "../evidence.ts";
import type { FileEvidence, FunctionEvidence } from "../file-evidence.ts";
import { type IntSet, pack, unite, unpack } from "../int-set.ts";
import { countWithin } from "../lists.ts";
import type { Touch } from "../test-evidence.ts";
import { isSettled, uniteBranches } from "./branches.ts";
import { chooseFunctions, placesIn, provingLines } from "./functions.ts";

/** What one part says of a file. */
export interface Entry {
  file: FileEvidence;
  origin: Part["origin"];
  /** Another tool measured it. */
  foreign: boolean;
}

/** Restates a touch of one entry in the united file's indexes. */
export type Restate = (touch: Touch, file: number) => Touch;

export interface UnitedFile {
  file: FileEvidence;
  /** One for each entry. */
  restates: Restate[];
  /** The entries are of different versions, and so were refused. */
  clash: boolean;
  /** Functions of which the data cannot tell whether they ran: one-liners, where an input has lines alone. */
  opaque: number[];
}

/** Coverage tools for these languages record lines, and no calls. */
const LINES_ALONE = /\.(lua|py|rb)$/;

const keep: Restate = (touch, file) => (touch.file === file ? touch : { ...touch, file });
/** The touch itself stays, as the test did execute product code. */
const blank: Restate = (_, file) => ({ file, lines: "", functions: "", branches: "" });

function cached(convert: (set: IntSet) => IntSet): (set: IntSet) => IntSet {
  const known = new Map<IntSet, IntSet>();
  return (set) => {
    if (!known.has(set)) known.set(set, convert(set));
    return known.get(set) as IntSet;
  };
}

function mover(places: readonly number[]): (set: IntSet) => IntSet {
  if (places.every((place, at) => place === at)) return (set) => set;
  return cached((set) => pack(unpack(set).flatMap((at) => ((places[at] ?? -1) < 0 ? [] : [places[at] as number]))));
}

function refuse(entries: readonly Entry[]): UnitedFile {
  const { file } = entries.reduce((a, b) => ((b.file.hash ?? "") > (a.file.hash ?? "") ? b : a));
  const functions = file.functions.map((each) => ({ ...each, executed: false }));
  return {
    file: { ...file, listed: false, covered: "", loaded: "", functions, branches: [] },
    restates: entries.map(() => blank),
    clash: true,
    opaque: [],
  };
}

/** Marks the functions that an entry saw run, and gives the way from its touches to the functions that they entered. */
function enter(functions: FunctionEvidence[], file: FileEvidence, proven: (hits: IntSet) => number[]) {
  const targets = placesIn(functions, file.functions);
  // An entry with the source's functions has settled what ran. One with an input's own list may lack some, or all.
  const infers = file.functionsFrom === "input";
  const ran = [...targets.filter((_, own) => file.functions[own]?.executed), ...(infers ? proven(file.covered) : [])];
  for (const index of ran) if (index >= 0) (functions[index] as FunctionEvidence).executed = true;
  file.functions.forEach(({ ranOnLoad }, own) => {
    const target = functions[targets[own] as number];
    if (target && ranOnLoad) target.ranOnLoad = true;
  });

  const move = mover(targets);
  const infer = cached((hits) => pack(proven(hits)));
  const entered = (touch: Touch): IntSet =>
    infers ? unite([move(touch.functions), infer(touch.lines)]) : move(touch.functions);
  return { targets, entered };
}

function uniteVersion(entries: readonly Entry[]): UnitedFile {
  const all = entries.map(({ file }) => file);
  const listed = all.filter((file) => file.listed);
  const parsed = all.filter((file) => file.functionsFrom === "source");
  // A placeholder lists every line of a file, comments too, so the parsed source is the better guess.
  const counted = listed.length > 0 ? listed : parsed.length > 0 ? parsed : all;
  const covered = unite(listed.map((file) => file.covered));
  const lines = unite(counted.map((file) => file.lines));
  const { functions, functionsFrom } = chooseFunctions(parsed.length > 0 ? parsed : counted);

  // Our own instrumenter knows all of a file's branches, so other tools can add none.
  const exact = entries.filter(({ file, foreign }) => file.listed && !foreign).map(({ file }) => file);
  const { branches, places } = uniteBranches(
    all.map((file) => (file.listed || listed.length === 0 ? file.branches : [])),
    (exact.length > 0 ? exact : counted).map((file) => file.branches),
  );

  const coverable = listed.length > exact.length ? unpack(lines) : [];
  const proofs = functions.map((each) => provingLines(each, coverable));
  const proven = (hits: IntSet): number[] => {
    const hit = unpack(hits);
    return proofs.flatMap((range, index) => (range && countWithin(hit, range[0], range[1]) > 0 ? [index] : []));
  };
  const recorded = new Set<number>();
  const restates = entries.map(({ file, foreign }, at): Restate => {
    if (!file.listed) return blank;
    const { targets, entered } = enter(functions, file, proven);
    if (!foreign || file.functionsFrom === "input" || !LINES_ALONE.test(file.path)) {
      for (const target of targets) recorded.add(target);
    }
    const moveBranches = mover(places[at] as number[]);
    return (touch, index) => ({
      file: index,
      lines: touch.lines,
      functions: entered(touch),
      branches: moveBranches(touch.branches),
    });
  });

  const hit = coverable.length > 0 ? unpack(covered) : [];
  const opaque = functions.flatMap(({ line, endLine, executed }, index) =>
    !executed && !recorded.has(index) && !proofs[index] && countWithin(hit, line, endLine ?? line) > 0 ? [index] : [],
  );
  const stamps = Object.assign({}, ...all.map((each) => each.stamps));
  const file: FileEvidence = {
    path: (all[0] as FileEvidence).path,
    hash: all.find((each) => each.hash)?.hash ?? null,
    ...(Object.keys(stamps).length > 0 && { stamps }),
    listed: listed.length > 0,
    lines,
    covered,
    loaded: unite(listed.map((each) => each.loaded)),
    functionsFrom,
    functions,
    branches,
  };
  return { file, restates, clash: false, opaque };
}

/** Inputs can state a version in their own terms, such as LCOV's `VER:`. Only stamps of one kind compare. */
function stampsDiffer(entries: readonly Entry[]): boolean {
  const seen = new Map<string, string>();
  for (const [kind, stamp] of entries.flatMap(({ file }) => Object.entries(file.stamps ?? {}))) {
    if ((seen.get(kind) ?? stamp) !== stamp) return true;
    seen.set(kind, stamp);
  }
  return false;
}

/** Our own collector's files have nothing to infer. Nor has most LCOV, with its bare function starts. */
function standsAlone({ file, foreign }: Entry): boolean {
  if (!foreign) return true;
  const { functions, listed, branches } = file;
  const bare = functions.every(({ line, endLine }, at) => endLine === null && line > (functions[at - 1]?.line ?? 0));
  return listed && bare && isSettled(branches);
}

/** All that the parts say of one path, as one file. */
export function uniteFile(entries: readonly Entry[]): UnitedFile {
  const [only] = entries;
  if (only && entries.length === 1 && standsAlone(only)) {
    return { file: only.file, restates: [keep], clash: false, opaque: [] };
  }
  // The checkout in which a report is made may have moved on. Its inventory is no evidence of a run.
  const witnesses = entries.filter(({ file, origin }) => file.listed || origin !== "input");
  const versionsOf = (some: readonly Entry[]): string[] => [...new Set(some.flatMap(({ file }) => file.hash ?? []))];
  const ran = versionsOf(witnesses);
  const [version, ...others] = ran.length > 0 ? ran : versionsOf(entries);
  if (others.length > 0 || stampsDiffer(entries)) return refuse(entries);

  const current = entries.filter(({ file }) => file.hash === null || file.hash === version);
  const united = uniteVersion(current);
  const restates = new Map(current.map((entry, at) => [entry, united.restates[at]]));
  return { ...united, restates: entries.map((entry) => restates.get(entry) ?? blank) };
}
