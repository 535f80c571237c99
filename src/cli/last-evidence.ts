import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeEvidence } from "../formats/evidence-file.ts";
import type { Evidence } from "../model/evidence.ts";

export function readEvidence(path: string): Evidence {
  return decodeEvidence(readFileSync(path), path);
}

/** A project's file as it is now, to hold against the version that the evidence saw. */
export function textNow(root: string, path: string): string | undefined {
  try {
    return readFileSync(join(root, path), "utf8");
  } catch {
    return undefined;
  }
}
