// What one child of a test ran, with all that it went on to start, from the counters that they left.
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { join, posix } from "node:path";
import { fileURLToPath } from "node:url";
import type { Contact } from "../../model/test-evidence.ts";
import { isTestPath } from "../../source/kinds.ts";
import { isInside, relativePath } from "../../system/paths.ts";
import { manifestIn } from "../detect/manifest.ts";
import type { Inventory } from "../inventory.ts";
import { type CountedFile, V8Reader } from "../v8-counters.ts";
import { type Began, beganIn, countersIn, runOfCounters, textsIn, unseenMark } from "./layout.ts";

export interface ChildWork {
  /** By path. `hit` has the points that are the child's work. */
  files: Map<string, CountedFile & { loading: Set<number> }>;
  /** Why the test may have reached more of the product than that. */
  contact?: Contact;
  /** By path, what to say of each source file of which it ran an old build. */
  stale: Map<string, string>;
  /** One of them ended with no chance to leave its counters. */
  isCutOff: boolean;
}

const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);
const isPackages = (path: string): boolean => `/${path}`.includes("/node_modules/");

function readBegan(path: string): Began {
  try {
    const { entry, named } = JSON.parse(readFileSync(path, "utf8")) as Began;
    return { entry: entry && existsSync(entry) ? realpathSync.native(entry) : entry, named };
  } catch {
    // It was killed while it wrote.
    return { named: [] };
  }
}

export class ChildReader {
  readonly #inventory: Inventory;
  readonly #counters: V8Reader;
  readonly #names: Set<string>;
  readonly #package: string;

  constructor(inventory: Inventory) {
    this.#inventory = inventory;
    this.#counters = new V8Reader(inventory);
    this.#names = new Set([...inventory.sources.keys()].map((path) => posix.basename(path)));
    this.#package = `/node_modules/${manifestIn(inventory.root).name}/`;
  }

  /** For a script that holds no source as far as can be told: build output with no map, or a copy of the project. */
  #mayBeProduct(file: string): boolean {
    const { root, config } = this.#inventory;
    const path = relativePath(root, file);
    if (isPackages(path)) return `/${path}`.includes(this.#package);
    if (!existsSync(file) && posix.basename(path).startsWith("[")) return false;
    return isInside(root, file) ? !isTestPath(path, config.conventions) : this.#names.has(posix.basename(path));
  }

  /** A tool, such as a compiler or a linter, works on the project's files without running them. */
  #isTool({ entry, named }: Began): boolean {
    const { root, sources } = this.#inventory;
    const isOwnTool = entry !== undefined && isPackages(relativePath(root, entry));
    return isOwnTool || named.some((file) => sources.has(relativePath(root, file)));
  }

  read(folder: string): ChildWork {
    const runs = namesIn(beganIn(folder));
    const began = runs.map((run) => readBegan(join(beganIn(folder), run)));
    const entries = new Set(began.map(({ entry }) => entry));
    const counted = new Set(namesIn(countersIn(folder)).map(runOfCounters));
    const isCutOff = !runs.every((run) => counted.has(run));
    let isWhole = runs.length > 0 && !isCutOff;

    const files: ChildWork["files"] = new Map();
    const stale: ChildWork["stale"] = new Map();
    for (const { url, shares } of counted.size > 0 ? this.#counters.read(countersIn(folder), textsIn(folder)) : []) {
      const file = url.startsWith("file:") ? fileURLToPath(url) : undefined;
      if (file && shares.length === 0 && this.#mayBeProduct(file)) isWhole = false;
      for (const share of shares) {
        isWhole &&= "hit" in share;
        if ("isStale" in share && share.fault) stale.set(share.path, share.fault);
        if (!("hit" in share)) continue;
        const { path, parsed, points } = share;
        const own = files.get(path) ?? { parsed, points, hit: new Set(), loading: new Set() };
        files.set(path, own);
        // The top level of the module that a child starts with is its work. Any other module's is loading.
        for (const point of share.hit)
          (entries.has(file) || points.points[point]?.function !== -1 ? own.hit : own.loading).add(point);
      }
    }
    const work = { files, stale, isCutOff };
    if (!isWhole) return { ...work, contact: "child-process" };
    if ([...files.values()].some(({ hit }) => hit.size > 0)) return work;
    if (existsSync(unseenMark(folder)) || (files.size === 0 && began.some((each) => this.#isTool(each))))
      return { ...work, contact: "child-process" };
    return { ...work, contact: files.size > 0 ? "loaded-module" : undefined };
  }
}
