// While the tests run, the process that started them has a core to spare and the parser at hand.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Instrumenter } from "../../../collect/instrument/instrumenter.ts";
import { cachedInstrument } from "../../../collect/module-cache.ts";
import type { Settings } from "../../../collect/settings.ts";

/** Test files are sure to be needed, and sources are not, so a large project must not keep them waiting. */
const MOST_SOURCES = 100;

/** Fills the cache that the test processes read, one module a step. */
export function* instrumentAhead(settings: Settings, files: { selected: string[]; all: string[] }): Generator<void> {
  const { root, modules, sources } = settings;
  const instrumenter = new Instrumenter(settings);
  instrumenter.addTestFiles(files.all);
  const instrument = cachedInstrument(root, modules, () => instrumenter);
  const [next, later] = [files.selected.slice(0, 2), files.selected.slice(2)];
  // A test process that finds a source missing instruments it itself. Going backwards, the two seldom take the same.
  const backwards = sources.toReversed();
  for (const path of [...next, ...backwards.slice(0, MOST_SOURCES), ...later]) {
    const file = join(root, path);
    instrument(file, readFileSync(file, "utf8"));
    yield;
  }
}
