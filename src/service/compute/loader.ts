import { getHeapStatistics } from "node:v8";
import { gunzipSync } from "node:zlib";
import { LRUCache } from "lru-cache";
import { analyse } from "../../analyse/analyse.ts";
import type { Evidence } from "../../model/evidence.ts";
import { groupBy } from "../../model/lists.ts";
import type { Analysis } from "../../model/report.ts";
import { union } from "../../model/union.ts";
import { createCache } from "../cache.ts";
import { MEGABYTE } from "../settings.ts";
import { inBatches } from "../store/batches.ts";
import { BLOBS_AT_ONCE, Damage, isIntact, loadBlob } from "../store/blobs.ts";
import { loadPack } from "../store/chunks/packs.ts";
import { type Plan, planEvidence, type StoredRecipe } from "../store/chunks/plan.ts";
import { assemble } from "../store/chunks/recipe.ts";
import { leavesOf, walkChunks } from "../store/chunks/tree.ts";
import { findRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import type { ChunkRow, UploadRow } from "../store/tables.ts";

/** How long a pack counts as intact once it was read. The shards of a commit come within it. */
const TRUSTED_FOR = 60_000;
/** In commits loaded. Each commit replaces a few chunks for good, and those would come to fill the whole budget. */
export const CHUNKS_KEPT_FOR = 30;

/** Where one revision of a commit's evidence is stored. */
export interface StoredCommit {
  revision: string;
  /** Recipes, or evidence files. */
  blobs: string[];
}

/** A compute process's way to the store. It writes nothing. */
export interface Loader {
  evidence(commit: Pick<StoredCommit, "blobs">): Promise<Evidence>;
  analysis(commit: StoredCommit): Promise<Analysis>;
  plan(evidence: Evidence, destination: Pick<UploadRow, "projectId"> & Partial<UploadRow>): Promise<Plan>;
}

export function createLoader({ db, blobs }: Store): Loader {
  // The rest of the heap is for the call under way.
  const budget = Math.floor(Math.min(96 * MEGABYTE, getHeapStatistics().heap_size_limit / 8));
  let loads = 0;
  const chunks = createCache<unknown[]>(budget, { unusedFor: CHUNKS_KEPT_FOR, now: () => loads });
  const analyses = createCache<Analysis>(budget);
  const intactPacks = new LRUCache<string, true>({ max: 20_000, ttl: TRUSTED_FOR });

  /** By hash. One that is cached is the same whichever project asks, and is asked for only by those that have it. */
  async function loadChunks(rows: ChunkRow[]): Promise<Map<string, unknown[] | undefined>> {
    loads++;
    const found = new Map(rows.map(({ hash }) => [hash, chunks.get(hash)]));
    chunks.purgeStale();
    const lacking = groupBy(
      rows.filter(({ hash }) => !found.get(hash)),
      ({ pack }) => pack as string,
    );
    async function loadFrom([pack, wanted]: [string, ChunkRow[]]): Promise<void> {
      const texts = await loadPack(blobs, pack);
      for (const { hash } of wanted) {
        const text = texts.get(hash);
        if (text === undefined) throw new Damage(`blob ${pack} lacks chunk ${hash}`);
        const items = JSON.parse(text) as unknown[];
        found.set(hash, items);
        chunks.set(hash, items);
      }
    }
    for await (const packs of inBatches(lacking, BLOBS_AT_ONCE)) await Promise.all(packs.map(loadFrom));
    return found;
  }

  /** All of one project. */
  async function loadRecipes(recipes: StoredRecipe[]): Promise<Evidence> {
    const rows = new Map<string, ChunkRow>();
    const roots = recipes.flatMap(({ root }) => root ?? []);
    await walkChunks(db, recipes[0]?.projectId ?? "", roots, new Set(), (row) => rows.set(row.hash, row));
    const found = await loadChunks([...rows.values()].filter(({ pack }) => pack !== null));
    return assemble(
      recipes.map((recipe) => ({
        recipe,
        chunks: leavesOf(recipe.root, rows).map(({ hash }) => found.get(hash) ?? []),
      })),
    );
  }

  async function evidence(commit: Pick<StoredCommit, "blobs">): Promise<Evidence> {
    const recipes: StoredRecipe[] = [];
    const files: Evidence[] = [];
    for await (const keys of inBatches(commit.blobs, BLOBS_AT_ONCE)) {
      for (const bytes of await Promise.all(keys.map((key) => loadBlob(blobs, key)))) {
        // It was validated before it was stored.
        const stored = JSON.parse(gunzipSync(bytes).toString()) as StoredRecipe | Evidence;
        if (stored.format === "proofline-recipe") recipes.push(stored);
        else files.push(stored);
      }
    }
    const assembled = await loadRecipes(recipes);
    return files.length > 0 ? union([assembled, ...files]) : assembled;
  }

  return {
    evidence,
    analysis: (commit) =>
      analyses.forceFetch(commit.revision, { context: async () => analyse(await evidence(commit)) }),
    async plan(given, { projectId, sha, id }) {
      // Whoever sends an upload again may do so to mend it.
      const isRepeat = sha && id && (await findRow(db, "uploads", { projectId, sha, id }));
      return planEvidence(db, projectId, given, async (pack) => {
        if (!isRepeat && intactPacks.has(pack)) return true;
        if (await isIntact(blobs, pack)) intactPacks.set(pack, true);
        else intactPacks.delete(pack);
        return intactPacks.has(pack);
      });
    },
  };
}
