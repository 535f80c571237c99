import { join } from "node:path";
import type { Settings } from "../settings.ts";
import type { BlobStore } from "./blobs.ts";
import { fileBlobs } from "./file-blobs.ts";
import { s3Blobs } from "./s3-blobs.ts";

export function openBlobs({ bucket, data }: Pick<Settings, "bucket" | "data">): BlobStore {
  return bucket ? s3Blobs(bucket) : fileBlobs(join(data, "blobs"));
}
