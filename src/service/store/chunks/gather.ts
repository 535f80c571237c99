// Each commit adds a small pack, and leaves less in use of the older ones. Left alone, reading the newest commit would
// come to read a blob, and all that is in it, for most commits before it.
import { setTimeout as sleep } from "node:timers/promises";
import { groupBy } from "../../../model/lists.ts";
import { listCommits } from "../commits.ts";
import { listProjects } from "../projects.ts";
import type { Store } from "../store.ts";
import type { ChunkRow, CommitRow, Database, Project } from "../tables.ts";
import { PACK_SIZE } from "./packs.ts";
import { loadChunksIn, moveChunks, type PackedChunk, trimPacks } from "./repack.ts";
import { walkChunks } from "./tree.ts";

/** How many packs a project's newest commits may gain before they are gathered again. */
const SPARE_PACKS = 32;
/** More than one, as the newest may still lack some shards. */
const NEWEST = { limit: 3, offset: 0 };
const HELD_AT_ONCE = 8 * PACK_SIZE;
const PAUSE = 30_000;

/** One branch decides, or branches would take the chunks that they share from each other. */
async function listNewest(db: Database, { id, defaultBranch }: Project): Promise<CommitRow[]> {
  const commits = await listCommits(db, id, { branch: defaultBranch }, NEWEST);
  return commits.length > 0 ? commits : listCommits(db, id, {}, NEWEST);
}

/** The chunks of these commits, by pack. */
async function locateChunks(db: Database, projectId: string, commits: CommitRow[]): Promise<Map<string, ChunkRow[]>> {
  const shas = commits.map(({ sha }) => sha);
  const recipes = await db
    .selectFrom("uploads")
    .innerJoin("recipes", "blob", "factsBlob")
    .select("root")
    .where("uploads.projectId", "=", projectId)
    .where("sha", "in", shas)
    .execute();
  const roots = recipes.map(({ root }) => root);
  const leaves: ChunkRow[] = [];
  await walkChunks(db, projectId, roots, new Set(), (row) => row.pack && leaves.push(row));
  return groupBy(leaves, ({ pack }) => pack as string);
}

/** Moves these chunks out of each pack in which they come to less than half of a full one. */
async function gatherChunks(
  store: Store,
  projectId: string,
  packs: Map<string, ChunkRow[]>,
  signal?: AbortSignal,
): Promise<void> {
  const sizeOf = (chunks: PackedChunk[]): number => chunks.reduce((sum, { text }) => sum + text.length, 0);
  let held: PackedChunk[] = [];
  for (const [pack, rows] of packs) {
    if (signal?.aborted) return;
    const chunks = await loadChunksIn(store.blobs, pack, rows);
    if (sizeOf(chunks) < PACK_SIZE / 2) held = held.concat(chunks);
    if (sizeOf(held) >= HELD_AT_ONCE) await moveChunks(store, projectId, held.splice(0));
  }
  await moveChunks(store, projectId, held);
}

/** Gives a function that gathers the projects which have had uploads since its last call. Any number may run at once. */
export function createGatherer(store: Store, spare: number, signal?: AbortSignal): () => Promise<void> {
  const { db } = store;
  /** By project: in how many packs its last gathering left it. */
  const counts = new Map<string, number>();
  let since = Date.now();
  return async () => {
    const began = Date.now();
    for (const project of await listProjects(db)) {
      if (signal?.aborted) return;
      const commits = await listNewest(db, project);
      if (commits.every(({ updatedAt }) => updatedAt < since)) continue;
      const packs = await locateChunks(db, project.id, commits);
      if (packs.size <= (counts.get(project.id) ?? 0) + spare) continue;
      await gatherChunks(store, project.id, packs, signal);
      counts.set(project.id, (await locateChunks(db, project.id, commits)).size);
      await trimPacks(store, signal);
    }
    since = began;
  };
}

/** Until `signal` is aborted. */
export async function keepGathering(store: Store, signal: AbortSignal): Promise<void> {
  const gather = createGatherer(store, SPARE_PACKS, signal);
  while (await sleep(PAUSE, true, { signal }).catch(() => false)) await gather();
}
