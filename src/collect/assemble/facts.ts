import type { Facts, Fault } from "../../model/evidence.ts";
import { hashText } from "../../model/hash.ts";
import { pack } from "../../model/int-set.ts";
import { listSome } from "../../model/phrases.ts";
import type { TestEvidence, TestFileEvidence } from "../../model/test-evidence.ts";
import { relativePath } from "../../system/paths.ts";
import type { Inventory } from "../inventory.ts";
import { projectAgain } from "../records.ts";
import type { Coverage } from "./coverage.ts";
import type { Journal, SpecEntry } from "./journal.ts";
import { ignoredTargets, readTestFile, whyUnmarked } from "./test-files.ts";
import { TestAssembler } from "./tests.ts";

function faultsOf({ spec, faults, state, tests }: SpecEntry, wasStopped: boolean): Fault[] {
  const told = faults.map(
    ({ kind, message, line }): Fault => ({ kind, file: spec.file, message, ...(line && { line }) }),
  );
  if (state !== "running" || told.some((fault) => fault.kind === "test-file")) return told;
  const during = [...tests.values()].find((test) => test.started && !test.end);
  const when = during ? `during "${during.name}"` : tests.size === 0 ? "while loading it" : "outside any test";
  const message = wasStopped
    ? `The run was stopped ${when}.`
    : [...tests.values()].some((test) => test.stuck)
      ? `Its process was stuck ${when} and was killed. Look for an endless loop or a slow regular expression in a dependency.`
      : `Its process died ${when}. Look for process.exit, a kill signal, or memory running out.`;
  return [...told, { kind: "test-file", file: spec.file, message }];
}

/** The facts of a whole run, and the text of its files by hash. */
export function factsOf(
  inventory: Inventory,
  coverage: Coverage,
  journal: Journal,
  wasStopped: boolean,
): { facts: Facts; sources: Record<string, string> } {
  const { files, faults, indexOf } = coverage.finish(new Set([...journal.specs.values()].map(({ spec }) => spec.file)));
  const textOf = (path: string): string => (inventory.sources.get(path) ?? inventory.commands.get(path)) as string;
  const sources = Object.fromEntries(files.map(({ path, hash }) => [hash, textOf(path)]));
  const byFile = new Map<string, SpecEntry[]>(inventory.ownerFiles.map((path) => [path, []]));
  for (const key of [...journal.specs.keys()].sort()) {
    const entry = journal.specs.get(key) as SpecEntry;
    if (!entry.isSupport) byFile.set(entry.spec.file, [...(byFile.get(entry.spec.file) ?? []), entry]);
  }

  const assembler = new TestAssembler(coverage, indexOf);
  const isTargetIgnored = ignoredTargets(inventory, files);
  const known = new Set(inventory.all);
  const inProject = (files: string[]): string[] =>
    [...new Set(files.map((file) => relativePath(inventory.root, file)))].filter((path) => known.has(path)).sort();
  const tests: TestEvidence[] = [];
  const testFiles: TestFileEvidence[] = [];
  for (const [path, entries] of [...byFile].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const { text, facts } = readTestFile(inventory.root, path);
    if (text !== undefined) sources[hashText(text)] = text;
    const ran = entries.filter((entry) => entry.selected);
    if (text !== undefined && ran.some((entry) => entry.tests.size > 0 && !entry.key))
      for (const note of whyUnmarked(path, text)) journal.notes.add(note);
    const isLoadKnown =
      ran.length > 0 && ran.every((entry) => entry.probed && entry.state === "ended" && entry.faults.length === 0);
    const loaded = isLoadKnown
      ? pack(ran.flatMap((entry) => [...entry.loaded].flatMap((position) => indexOf(position) ?? [])))
      : null;
    testFiles.push({
      ...facts,
      selected: ran.length > 0,
      loaded,
      ...(isLoadKnown &&
        !ran.some(({ hasChildren }) => hasChildren) && { read: inProject(ran.flatMap(({ read = [] }) => read)) }),
      ...(ran.some((entry) => entry.sharedProcess) && { sharedProcess: true }),
      ...(isTargetIgnored(path) && { targetIgnored: true }),
    });
    for (const entry of entries) {
      for (const test of assembler.testsOf(entry))
        tests.push(entry.again ? { ...test, project: projectAgain(test.project, entry.again) } : test);
      faults.push(...faultsOf(entry, wasStopped));
    }
  }
  const builds = coverage.unmappedBuilds();
  if (builds.length > 0)
    journal.notes.add(
      `What ran in ${listSome(builds)} is not counted, as there is no source map. If that is build output, its source only seems untested: build with source maps, such as by tsc's --sourceMap.`,
    );
  // Each worker may meet the same fault.
  const distinct = new Map(journal.faults.map(({ kind, message }) => [message, { kind, file: ".", message }]));
  faults.push(...distinct.values());
  return {
    facts: {
      files,
      testFiles,
      tests,
      scopes: assembler.scopes,
      faults,
      notes: [...journal.notes],
    },
    sources,
  };
}
