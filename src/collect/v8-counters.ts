// Reads what NODE_V8_COVERAGE leaves as hits of the source's own points, so that code which ran with no probes has the
// same lines, functions and branches as code which ran with them.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { FileEvidence } from "../model/file-evidence.ts";
import { pack } from "../model/int-set.ts";
import { outlineOf } from "../source/javascript/outline.ts";
import { type Parsed, ParseError, parseJavaScript } from "../source/javascript/parse.ts";
import { pointsOf } from "../source/javascript/points.ts";
import { distPath } from "../system/package-files.ts";
import { withPreload } from "../system/preload.ts";
import type { Inventory } from "./inventory.ts";
import { TEXTS_VARIABLE } from "./v8/kept-texts.ts";
import { isTopLevel, pointCounter, type Script } from "./v8/point-counts.ts";
import { type CachedMap, readShares, type Share } from "./v8/script-sources.ts";

export interface CountedFile {
  parsed: Parsed;
  points: ReturnType<typeof pointsOf>;
  /** Indexes into `points.points`. */
  hit: Set<number>;
}

/** All by the source file's path. One that is in none of them was not loaded. */
export interface V8Counts {
  files: Map<string, CountedFile>;
  /** Its counters cannot be placed, with the cause and the next step. If it is in `files` too, it also ran as itself. */
  unplaced: Map<string, string>;
  /** It ran, and our parser cannot read it. */
  unparsed: Set<string>;
}

interface Recording {
  result?: Script[];
  "source-map-cache"?: Record<string, CachedMap>;
}

/** A process that was killed while it wrote leaves half a file, which tells as little as none. */
function readRecording(path: string): Recording {
  try {
    return JSON.parse(readFileSync(path, "utf8")) as Recording;
  } catch {
    return {};
  }
}

type Source = Pick<CountedFile, "parsed" | "points">;
/** A source file in a script. With neither `hit` nor `fault`, our parser cannot read it. */
export type CountedShare = { path: string } & ((Source & { hit: number[] }) | { fault?: string; isStale?: true });
type Counter = (script: Script) => CountedShare;

/** Most processes load the same scripts, and placing a script's points is the dear part, so it is kept. */
export class V8Reader {
  readonly #inventory: Pick<Inventory, "root" | "sources">;
  readonly #sources = new Map<string, Source | undefined>();
  readonly #placed = new Map<string, Counter[]>();

  constructor(inventory: Pick<Inventory, "root" | "sources">) {
    this.#inventory = inventory;
  }

  #parse(path: string): Source | undefined {
    try {
      const parsed = parseJavaScript(path, this.#inventory.sources.get(path) as string);
      return { parsed, points: pointsOf(parsed) };
    } catch (error) {
      if (error instanceof ParseError) return undefined;
      throw error;
    }
  }

  #counterFor(share: Share): Counter {
    const { path } = share;
    if ("fault" in share) return () => share;
    if (!this.#sources.has(path)) this.#sources.set(path, this.#parse(path));
    const source = this.#sources.get(path);
    if (!source) return () => ({ path });
    const count = pointCounter(source.parsed, source.points.points, share.locate);
    return (script) => ({ path, ...source, hit: count(script) });
  }

  /**
   * `folder` is the one that NODE_V8_COVERAGE named, and every process and thread that wrote there counts. Code that a
   * runner compiled and ran through `vm` can be placed only with `texts`, a folder that holds what ran.
   */
  *read(folder: string, texts?: string): Generator<{ url: string; shares: CountedShare[] }> {
    const lengths = new Map<string, number>();
    for (const name of readdirSync(folder).sort()) {
      const { result = [], "source-map-cache": maps = {} } = readRecording(join(folder, name));
      for (const script of result) {
        const { url } = script;
        // After `v8.takeCoverage()`, a process reports only the functions that ran since.
        const length = script.functions.find(isTopLevel)?.ranges[0]?.endOffset ?? lengths.get(url);
        if (length === undefined) continue;
        lengths.set(url, length);
        const key = `${length} ${url}`;
        const counters =
          this.#placed.get(key) ??
          readShares(url, length, { maps, texts }, this.#inventory).map((share) => this.#counterFor(share));
        this.#placed.set(key, counters);
        yield { url, shares: counters.map((count) => count(script)) };
      }
    }
  }
}

/** All that the processes of one folder ran, together. */
export function readV8Counters(
  folder: string,
  inventory: Pick<Inventory, "root" | "sources">,
  texts?: string,
): V8Counts {
  const counts: V8Counts = { files: new Map(), unplaced: new Map(), unparsed: new Set() };
  for (const { shares } of new V8Reader(inventory).read(folder, texts)) {
    for (const share of shares) {
      const { path } = share;
      if ("hit" in share) {
        const file = counts.files.get(path) ?? { parsed: share.parsed, points: share.points, hit: new Set() };
        counts.files.set(path, file);
        for (const point of share.hit) file.hit.add(point);
      } else if (share.fault) counts.unplaced.set(path, share.fault);
      else counts.unparsed.add(path);
    }
  }
  return counts;
}

export function evidenceOfCounted({ parsed, points, hit }: CountedFile): FileEvidence {
  const outline = outlineOf(parsed, points);
  const passed = points.points.filter((_, index) => hit.has(index));
  const entered = new Set(passed.map((point) => point.function));
  const taken = new Set(passed.map((point) => point.branch));
  return {
    ...outline,
    listed: true,
    covered: pack(passed.map(({ line }) => line).filter(Boolean)),
    loaded: pack(passed.flatMap((point) => (point.function < 0 && point.line) || [])),
    functions: outline.functions.map((each, index) => ({ ...each, executed: entered.has(index) })),
    branches: outline.branches.map((each, index) => ({ ...each, taken: taken.has(index) })),
  };
}

/** The variables that have a Node process leave its counters in `folder`, and the texts that it compiled in `texts`. */
export function countingEnvironment(folder: string, texts: string, nodeOptions = ""): Record<string, string> {
  const preload = distPath("collect/v8/keep-texts.entry.cjs");
  return { NODE_V8_COVERAGE: folder, [TEXTS_VARIABLE]: texts, NODE_OPTIONS: withPreload(preload, nodeOptions) };
}
