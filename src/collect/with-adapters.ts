// Runs each detected suite under the probe. All of them write to one journal, so a monorepo gives one set of facts.
import { join } from "node:path";
import type { Facts } from "../model/evidence.ts";
import type { Stop } from "../model/words.ts";
import { ADAPTERS } from "./adapters.ts";
import { Coverage } from "./assemble/coverage.ts";
import { factsOf } from "./assemble/facts.ts";
import { Journal } from "./assemble/journal.ts";
import { detect, isIn } from "./detect/detect.ts";
import { type Start, startsOf, suiteOf } from "./detect/starts.ts";
import { inventoryOf } from "./inventory.ts";
import { runJob } from "./launch.ts";
import type { CollectRequest } from "./request.ts";
import type { Settings } from "./settings.ts";

/** What one way of collecting found. */
export interface Gathered {
  facts: Facts;
  sources: Record<string, string>;
  tools: string[];
  stop: Stop | null;
  launches: Start[];
}

export async function collectWithAdapters(request: CollectRequest, work: string): Promise<Gathered> {
  const { root, config, args = [], shard, only, trace, cap, stall, diagnosticsFile } = request;
  const began = performance.now();
  const inventory = inventoryOf(root, config);
  const { suites, packages, apart } = detect(inventory, request.runner ?? config.runner);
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

  const launches: Start[] = [];
  let stop: Stop | null = null;
  for (const suite of suites) {
    const { runner: name, folder, why } = suite;
    const runner = ADAPTERS[name];
    const inner = packages.filter((each) => each !== folder && each.startsWith(folder));
    const isOwn = (path: string): boolean => suiteOf(suites, path) === suite && !isIn(path, inner);
    if (suites.length > 1 && only && !only.some(isOwn)) continue;
    const onProgress = (): void => {
      const selected = [...journal.specs.values()].filter((entry) => entry.selected);
      const files = { ended: selected.filter((entry) => entry.state === "ended").length, all: selected.length };
      request.progress?.({ runner: name, files, tests: journal.counts });
    };

    const starts = startsOf(root, suite, suites, args);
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
      const left = cap && Math.max(0.001, cap - (performance.now() - began) / 1000);
      launches.push(start);
      stop = await runJob({ ...start, runner, settings, work, journal, cap: left, stall, diagnosticsFile, onProgress });
    }
  }
  const tools = [...new Set(suites.map((suite) => suite.runner))].sort();
  return { ...factsOf(inventory, coverage, journal, stop !== null), tools, stop, launches };
}
