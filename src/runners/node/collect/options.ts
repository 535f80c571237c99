import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Instrumenter } from "../../../collect/instrument/instrumenter.ts";
import { cachedInstrument, type Instrument } from "../../../collect/module-cache.ts";
import { readSettings } from "../../../collect/settings.ts";

/** What each test process needs. It is kept apart from the settings, which grow with the project. */
export interface Options {
  root: string;
  modules: string;
  trace?: string;
  /** Built files of ours. */
  instrumenter: string;
  hooks: string;
  /** Whether ES modules must be caught on Node's hooks thread, which is slow to start. */
  needsThread: boolean;
  /** The flags that we added. */
  flags: string[];
}

export const optionsPath = (launch: string): string => join(launch, "node.json");
/** The test files of the launch, relative to the root: those to be run, in order, and all. */
export const filesPath = (launch: string): string => join(launch, "files.json");

export const readOptions = (launch: string): Options => JSON.parse(readFileSync(optionsPath(launch), "utf8"));
export const readFiles = (launch: string): { selected: string[]; all: string[] } =>
  JSON.parse(readFileSync(filesPath(launch), "utf8"));

export function instrumentFor(launch: string, { root, modules, instrumenter: file }: Options): Instrument {
  return cachedInstrument(root, modules, () => {
    const built = createRequire(file)(file) as { Instrumenter: typeof Instrumenter };
    const instrumenter = new built.Instrumenter(readSettings(launch));
    instrumenter.addTestFiles(readFiles(launch).all);
    return instrumenter;
  });
}
