import type { Part } from "../evidence.ts";
import type { FileEvidence, FunctionEvidence } from "../file-evidence.ts";
import { type IntSet, pack, unite, unpack } from "../int-set.ts";
import { countWithin } from "../lists.ts";
import type { Touch } from "../test-evidence.ts";
import { uniteBranches } from "./branches.ts";
import { chooseFunctions, locator, provingLines } from "./functions.ts";

/** What one part says of a file. */
export interface Entry {
  file: FileEvidence;
  origin: Part["origin"];
  /** Another tool measured it, so what was entered has to be worked out from the lines. */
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

function uniteVersion(entries: readonly Entry[]): UnitedFile {
  const all = entries.map(({ file }) => file);
  const listed = all.filter((file) => file.listed);
  const parsed = all.filter((file) => file.functionsFrom === "source");
  // A placeholder lists every line of a file, comments too, so the parsed source is the better guess.
  const counted = listed.length > 0 ? listed : parsed.length > 0 ? parsed : all;
  const covered = unite(listed.map((file) => file.covered));
  const lines = unite([...counted.map((file) => file.lines), covered]);
  const { functions, functionsFrom } = chooseFunctions(parsed.length > 0 ? parsed : counted);

  // Our own instrumenter knows all of a file's branches, so other tools' can add none.
  const exact = entries.filter(({ file, foreign }) => file.listed && !foreign).map(({ file }) => file);
  const { branches, places } = uniteBranches(
    all.map((file) => (counted.includes(file) ? file.branches : [])),
    (exact.length > 0 ? exact : counted).map((file) => file.branches),
  );

  const locate = locator(functions);
  const coverable = listed.length > exact.length ? unpack(lines) : [];
  const proofs = functions.map((each) => provingLines(each, coverable));
  const proven = (hits: IntSet): number[] => {
    const hit = unpack(hits);
    return proofs.flatMap((range, index) => (range && countWithin(hit, range[0], range[1]) > 0 ? [index] : []));
  };
  const recorded = new Set<number>();

  const restates = entries.map(({ file, foreign }, at): Restate => {
    if (!file.listed) return blank;
    const targets = file.functions.map(locate);
    file.functions.forEach((each, own) => {
      const target = functions[targets[own] as number];
      if (!target) return;
      if (!foreign || file.functionsFrom === "input") recorded.add(targets[own] as number);
      absorb(target, each);
    });
    if (foreign) for (const index of proven(file.covered)) (functions[index] as FunctionEvidence).executed = true;

    const [moveFunctions, moveBranches] = [mover(targets), mover(places[at] as number[])];
    const enteredBy = cached((hits) => (foreign ? pack(proven(hits)) : ""));
    return (touch, index) => ({
      file: index,
      lines: touch.lines,
      functions: foreign
        ? unite([moveFunctions(touch.functions), enteredBy(touch.lines)])
        : moveFunctions(touch.functions),
      branches: moveBranches(touch.branches),
    });
  });

  const hit = listed.length > exact.length ? unpack(covered) : [];
  const opaque = functions.flatMap(({ line, endLine }, index) =>
    !recorded.has(index) && !proofs[index] && countWithin(hit, line, endLine ?? line) > 0 ? [index] : [],
  );
  const file: FileEvidence = {
    path: (all[0] as FileEvidence).path,
    hash: all.find((each) => each.hash)?.hash ?? null,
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

function absorb(target: FunctionEvidence, copy: FunctionEvidence): void {
  target.executed ||= copy.executed;
}

/** All that the parts say of one path, as one file. */
export function uniteFile(entries: readonly Entry[]): UnitedFile {
  const [only] = entries;
  if (only && entries.length === 1 && !only.foreign && only.file.functionsFrom === "source") {
    return { file: only.file, restates: [keep], clash: false, opaque: [] };
  }
  // The checkout in which a report is made may have moved on. Its inventory is no evidence of a run.
  const witnesses = entries.filter(({ file, origin }) => file.listed || origin !== "input");
  const versionsOf = (some: readonly Entry[]): string[] => [...new Set(some.flatMap(({ file }) => file.hash ?? []))];
  const ran = versionsOf(witnesses);
  const [version, ...others] = ran.length > 0 ? ran : versionsOf(entries);
  if (others.length > 0) return refuse(entries);

  const current = entries.filter(({ file }) => file.hash === null || file.hash === version);
  const united = uniteVersion(current);
  const restates = new Map(current.map((entry, at) => [entry, united.restates[at]]));
  return { ...united, restates: entries.map((entry) => restates.get(entry) ?? blank) };
}
