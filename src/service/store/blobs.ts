import { newId } from "../secrets.ts";

/** Keys come from `newId`. A key is written once and never used again, so no write can race with a removal. */
export interface BlobStore {
  /** Durable once it resolves. */
  put(key: string, bytes: Uint8Array): Promise<void>;
  /** Rejects where the key is missing. */
  get(key: string): Promise<Uint8Array>;
  remove(key: string): Promise<void>;
  /** Rejects with a message for the operator where the place cannot be used. */
  check(): Promise<void>;
}

export async function addBlob(blobs: BlobStore, bytes: Uint8Array): Promise<string> {
  const key = newId();
  await blobs.put(key, bytes);
  return key;
}
