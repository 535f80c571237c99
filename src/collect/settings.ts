import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Rules } from "../model/config.ts";
import type { Shard } from "../model/primitives.ts";
import { type Spec, specKey } from "./records.ts";

/** Names the folder of one launch of a runner. Every process below it finds the settings and writes its log there. */
export const LAUNCH_VARIABLE = "PROOFLINE_LAUNCH";

export interface Settings {
  root: string;
  /** Where instrumented modules and their plans are kept, by key. Shared by the launches of one run. */
  modules: string;
  /** The inventory's paths. */
  sources: string[];
  /** Owner files in JavaScript, to be run even where the project's own patterns miss them. */
  ownerFiles: string[];
  conventions: Rules["conventions"];
  /** Files, and folders with a closing slash, whose tests another launch runs. */
  elsewhere?: string[];
  shard?: Shard;
  /** Run no other files than these. With no `project`, a file runs in all of its projects. */
  only?: Spec[];
  /** Record the calls of tests whose file or name holds this text or matches it as a regular expression. */
  trace?: string;
}

export const settingsPath = (launch: string): string => join(launch, "settings.json");

export function readSettings(launch: string): Settings {
  return JSON.parse(readFileSync(settingsPath(launch), "utf8")) as Settings;
}

/** Files are dealt to shards in turn, by path, so every machine deals them alike and a shard may rightly get none. */
export function selectSpecs<T extends Spec>(
  all: readonly T[],
  { shard, only, elsewhere = [] }: Pick<Settings, "shard" | "only" | "elsewhere">,
): T[] {
  const wanted = only && new Set(only.map(specKey));
  const [taken, folders] = [new Set(elsewhere), elsewhere.filter((path) => path.endsWith("/"))];
  const own = all.filter(({ file }) => !taken.has(file) && !folders.some((folder) => file.startsWith(folder)));
  const asked = own.filter((spec) => !wanted || wanted.has(specKey(spec)) || wanted.has(specKey({ file: spec.file })));
  if (!shard) return asked;
  const files = [...new Set(asked.map((spec) => spec.file))].sort();
  const mine = new Set(files.filter((_, index) => index % shard.count === shard.index - 1));
  return asked.filter((spec) => mine.has(spec.file));
}
