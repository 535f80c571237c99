// Runs each detected suite under the probe. All of them write to one journal, so a monorepo gives one set of facts.

import { join } from "node:path";
import type { Stop } from "../model/words.ts";
import { Coverage } from "./assemble/coverage.ts";
import { factsOf } from "./assemble/facts.ts";
import { Journal, type SpecEntry } from "./assemble/journal.ts";
import { detect, isIn } from "./detect/detect.ts";
import { startsOf, suiteOf } from "./detect/starts.ts";
import { capLeft } from "./ending.ts";
import { filterBy } from "./filter.ts";
import { inventoryOf } from "./inventory.ts";
import { runJob } from "./launch.ts";
import type { CollectRequest, Gathered, Launched } from "./request.ts";
import type { Settings } from "./settings.ts";

export async function collectWithRunners(request: CollectRequest, work: string): Promise<Gathered> {
  const { root, config, args = [], shard, only, trace, cap, stall, diagnosticsFile } = request;
  const began = performance.now();
  const inventory = inventoryOf(root, config);
  const { suites, packages, apart } = detect(
    { ...inventory, runners: request.runners },
    request.runner ?? config.runner,
  );
  inventory.ownerFiles = inventory.ownerFiles.filter((path) => !isIn(path, apart));
  const modules = join(work, "modules");
  const coverage = new Coverage(inventory, modules);
  const journal = new Journal(coverage);
  const common = {
    root,
    modules,
    sources: [...inventory.sources.keys()],
    conventions: config.conventions,
    shard,
    trace,
  };

  const selected = (): SpecEntry[] => [...journal.specs.values()].filter((entry) => entry.selected);
  const launches: Launched[] = [];
  let stop: Stop | null = null;
  let isSuiteLeftOut = false;
  for (const suite of suites) {
    const { runner, folder, why } = suite;
    const { name } = runner;
    const inner = packages.filter((each) => each !== folder && each.startsWith(folder));
    const isOwn = (path: string): boolean => suiteOf(suites, path) === suite && !isIn(path, inner);
    if (suites.length > 1 && only && !only.some(isOwn)) continue;
    const onProgress = (): void => {
      const all = selected();
      const files = { ended: all.filter((entry) => entry.state === "ended").length, all: all.length };
      request.progress?.({ runner: name, files, tests: journal.counts });
    };

    const starts = startsOf(root, suite, suites, args);
    isSuiteLeftOut ||= starts.length === 0;
    const knownBefore = journal.specs.size;
    for (const start of starts) {
      if (stop) break;
      request.announce?.(`Runner: ${name}${folder && ` in ${folder}`} (${why})`);
      const earlier = [...journal.specs.values()].slice(knownBefore).map((entry) => entry.spec.file);
      const settings: Settings = {
        ...common,
        // An owner file that no config names is left for the last, as an earlier one may not suit it.
        ownerFiles: start === starts.at(-1) ? inventory.ownerFiles.filter(isOwn) : [],
        elsewhere: [...inner, ...earlier],
        only: only?.map((file) => ({ file })),
      };
      const left = capLeft(cap, began);
      const before = new Set(selected());
      stop = await runJob({ ...start, settings, work, journal, cap: left, stall, diagnosticsFile, onProgress });
      const ran = selected().flatMap((entry) => (before.has(entry) ? [] : entry.spec.file));
      launches.push({ ...start, files: [...new Set(ran)] });
    }
  }
  const tools = [...new Set(suites.map((suite) => suite.runner.name))].sort();
  const leftOut = [...journal.specs.values()].flatMap((entry) => (entry.selected ? [] : entry.spec.file));
  const filter = filterBy(args, {
    flags: suites.flatMap(({ runner }) => runner.filterFlags),
    selected: selected().map(({ spec }) => spec.file),
    leftOut: isSuiteLeftOut ? undefined : [...new Set(leftOut)].sort(),
  });
  return { ...factsOf(inventory, coverage, journal, stop !== null), tools, filter, stop, launches };
}
