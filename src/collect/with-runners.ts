// Runs each JavaScript suite under the probe. All of them write to one journal, so a monorepo gives one set of facts.

import { join } from "node:path";
import type { Stop } from "../model/words.ts";
import { readText } from "../system/text.ts";
import { Coverage } from "./assemble/coverage.ts";
import { factsOf } from "./assemble/facts.ts";
import { Journal, type SpecEntry } from "./assemble/journal.ts";
import { isIn } from "./detect/detect.ts";
import { type Plan, startForOwner, suiteOf } from "./detect/starts.ts";
import { capLeft } from "./ending.ts";
import { filterBy } from "./filter.ts";
import { inventoryOf } from "./inventory.ts";
import { runJob } from "./launch.ts";
import type { CollectRequest, Gathered, Launched } from "./request.ts";
import { rerunFailures } from "./rerun.ts";
import type { Settings } from "./settings.ts";

/** With `isPassedOver`, nothing is started, and the facts only list the source. */
export async function collectWithRunners(
  request: CollectRequest,
  all: string[],
  plan: Plan,
  work: string,
  isPassedOver: boolean,
): Promise<Gathered> {
  const { root, config, args = [], shard, only, trace, cap, stall, diagnosticsFile } = request;
  const began = performance.now();
  const inventory = inventoryOf(root, config, all);
  if (request.outcomesOnly) for (const texts of [inventory.sources, inventory.commands]) texts.clear();
  const { suites, packages, apart, records } = plan;
  inventory.ownerFiles = inventory.ownerFiles.filter((path) => !isIn(path, apart));
  const modules = join(work, "modules");
  const coverage = new Coverage(inventory, modules);
  const journal = new Journal(coverage);
  for (const record of records) journal.add(record, "");
  const common = {
    root,
    modules,
    sources: [...inventory.sources.keys()],
    conventions: config.conventions,
    shard,
    trace,
    passOver: request.passOver,
    writesNothing: request.writesNothing,
  };

  const selected = (): SpecEntry[] => [...journal.specs.values()].filter((entry) => entry.selected);
  const launches: Launched[] = [];
  let stop: Stop | null = null;
  let isSuiteLeftOut = false;
  for (const suite of suites) {
    const { folder, why, starts } = suite;
    const inner = packages.filter((each) => each !== folder && each.startsWith(folder));
    const isOwn = (path: string): boolean => suiteOf(suites, path) === suite && !isIn(path, inner);
    if (isPassedOver || suite.isLeft || (suites.length > 1 && only && !only.some(isOwn))) continue;
    isSuiteLeftOut ||= starts.length === 0;
    journal.listed.clear();
    for (const start of starts) {
      if (stop) break;
      const { name } = start.runner;
      const onProgress = (): void => {
        const entries = selected();
        const files = { ended: entries.filter((entry) => entry.state === "ended").length, all: entries.length };
        request.progress?.({ runner: name, files, tests: journal.counts });
      };
      request.announce?.(`Runner: ${name}${folder && ` in ${folder}`} (${why})`);
      journal.beginCommand();
      const isLeftToIt = (path: string): boolean =>
        isOwn(path) && !journal.listed.has(path) && startForOwner(starts, () => readText(join(root, path))) === start;
      const settings: Settings = {
        ...common,
        ownerFiles: inventory.ownerFiles.filter(isLeftToIt),
        elsewhere: inner,
        script: start.script && { ...start.script, taken: start === starts.at(-1) ? [...journal.listed] : undefined },
        only: only?.map((file) => ({ file })),
      };
      const left = capLeft(cap, began);
      const before = new Set(selected());
      const job = {
        ...start,
        settings,
        work,
        journal,
        cap: left,
        stall,
        diagnosticsFile,
        onProgress,
        standby: request.standby,
      };
      const launched = performance.now();
      stop = await runJob(job);
      const mine = selected().filter((entry) => !before.has(entry));
      const again = { ...job, cap: capLeft(cap, began), inventory, coverage, launched, announce: request.announce };
      // A plain run takes the whole file, so it would put a test's need of the others down to us.
      const whole = mine.filter(({ spec }) => !request.passOver?.[spec.file]);
      if (!request.expectsFailures) stop ??= await rerunFailures(again, whole);
      const ran = mine.map((entry) => entry.spec.file);
      launches.push({ ...start, files: [...new Set(ran)] });
    }
  }
  if (selected().some(({ again }) => again))
    journal.notes.add(
      'The test script runs some files more than once. Later runs are listed as "(command N)", and mutants are tried under the first.',
    );
  const tools = [
    ...new Set(
      suites.flatMap((suite) => (suite.isLeft ? [] : [suite, ...suite.starts])).map(({ runner }) => runner.name),
    ),
  ].sort();
  const leftOut = [...journal.specs.values()].flatMap((entry) => (entry.selected ? [] : entry.spec.file));
  const filter = filterBy(args, {
    flags: suites.flatMap(({ runner }) => runner.filterFlags),
    selected: selected().map(({ spec }) => spec.file),
    leftOut: isSuiteLeftOut ? undefined : [...new Set(leftOut)].sort(),
  });
  return { ...factsOf(inventory, coverage, journal, stop !== null), tools, filter, stop, launches };
}
