import { gunzipSync } from "node:zlib";
import { analyse } from "../../analyse/analyse.ts";
import type { Evidence } from "../../model/evidence.ts";
import type { Analysis } from "../../model/report.ts";
import { union } from "../../model/union.ts";
import { createCache } from "../cache.ts";
import { MEGABYTE } from "../settings.ts";
import type { BlobStore } from "../store/blobs.ts";

const FETCHES_AT_ONCE = 16;

/** Where one revision of a commit's evidence is stored. */
export interface StoredCommit {
  revision: string;
  factsBlobs: string[];
  sourcesBlobs: string[];
  /** Bytes of its facts, unpacked. */
  size: number;
}

export interface Loader {
  evidence(commit: StoredCommit): Promise<Evidence>;
  analysis(commit: StoredCommit): Promise<Analysis>;
}

/** Budgets are in bytes of JSON, which take a few times as much once parsed. */
export function createLoader(blobs: BlobStore): Loader {
  const uploads = createCache<{ evidence: Evidence; size: number }>(96 * MEGABYTE, ({ size }) => size);
  const analyses = createCache<{ analysis: Analysis; size: number }>(32 * MEGABYTE, ({ size }) => size + 16_384);

  async function read(key: string): Promise<{ evidence: Evidence; size: number }> {
    // It was validated before it was stored, and gzip's checksum shows that it is unchanged.
    const text = gunzipSync(await blobs.get(key)).toString();
    return { evidence: JSON.parse(text) as Evidence, size: text.length };
  }

  async function evidence({ factsBlobs, sourcesBlobs }: StoredCommit): Promise<Evidence> {
    const keys = [...factsBlobs, ...sourcesBlobs];
    const all: Evidence[] = [];
    for (let at = 0; at < keys.length; at += FETCHES_AT_ONCE) {
      const some = await Promise.all(
        keys.slice(at, at + FETCHES_AT_ONCE).map((key) => uploads.get(key, () => read(key))),
      );
      all.push(...some.map((each) => each.evidence));
    }
    return union(all);
  }

  return {
    evidence,
    async analysis(commit) {
      const make = async () => ({ analysis: analyse(await evidence(commit)), size: commit.size });
      return (await analyses.get(commit.revision, make)).analysis;
    },
  };
}
