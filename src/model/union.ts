import { createHash } from "node:crypto";
import type { Evidence, Part } from "./evidence.ts";

export const DEFAULT_SUITE = "default";
/** Rises when the collector records facts that a new rule needs. */
export const COLLECTOR_REVISION = 2;

/** Gives a part its id. Lists are hashed item by item, as one string of a large part would double its memory. */
export function sealPart(part: Omit<Part, "id">): Part {
  const digest = createHash("sha256");
  for (const [key, value] of Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (key === "id" || value === undefined) continue;
    digest.update(`\n${key}:`);
    for (const item of Array.isArray(value) ? value : [value]) digest.update(JSON.stringify(item));
  }
  return { ...part, id: digest.digest("hex").slice(0, 32) };
}

export function evidenceOf(parts: Part[], sources: Evidence["sources"] = {}): Evidence {
  const byId = new Map(parts.map((part) => [part.id, part]));
  return {
    format: "proofline-evidence",
    formatVersion: 1,
    parts: [...byId.values()].sort((a, b) => (a.id < b.id ? -1 : 1)),
    sources: Object.fromEntries(Object.entries(sources).sort(([a], [b]) => (a < b ? -1 : 1))),
  };
}

/** Order and repeats change nothing. */
export function union(all: readonly Evidence[]): Evidence {
  return evidenceOf(
    all.flatMap((evidence) => evidence.parts),
    Object.fromEntries(all.flatMap((evidence) => Object.entries(evidence.sources))),
  );
}
