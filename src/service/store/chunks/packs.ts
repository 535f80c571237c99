// A pack is a blob of chunks, one on each line. A blob for each would cost thousands of writes for a first upload.
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import { type BlobStore, digestOf, loadBlob } from "../blobs.ts";

/** In characters. Freeing one chunk writes the rest of its pack again. */
export const PACK_SIZE = 1024 * 1024;

export interface Pack {
  hashes: string[];
  bytes: Uint8Array;
}

/** `texts` is by hash. */
export async function packChunks(texts: ReadonlyMap<string, string>): Promise<Pack[]> {
  const packs: Pack[] = [];
  let hashes: string[] = [];
  let size = 0;
  let left = texts.size;
  for (const [hash, text] of texts) {
    hashes.push(hash);
    size += text.length;
    if (--left > 0 && size < PACK_SIZE) continue;
    packs.push({ hashes, bytes: await promisify(gzip)(hashes.map((each) => texts.get(each)).join("\n")) });
    hashes = [];
    size = 0;
  }
  return packs;
}

/** Its chunks, by hash. */
export async function loadPack(blobs: BlobStore, key: string): Promise<Map<string, string>> {
  const lines = (await promisify(gunzip)(await loadBlob(blobs, key))).toString().split("\n");
  return new Map(lines.map((text) => [digestOf(text), text]));
}
