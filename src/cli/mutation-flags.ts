// What mutate, targets and compare share.

import { readFileSync } from "node:fs";
import { InvalidArgumentError } from "commander";
import type { Config } from "../model/config.ts";
import { messageOf, UsageError } from "../model/errors.ts";
import { parseJson } from "../model/json.ts";
import { isMutable } from "../mutate/plan/mutable-file.ts";
import { targetsFileSchema } from "../mutate/targets/pick.ts";
import { isSourcePath, listFiles } from "../source/find.ts";
import { decodeText } from "../system/text.ts";

const NEXT_STEP = "Give the file that proofline targets --output wrote.";

export function parseSeed(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError("Give a whole number, 0 or more.");
  return Number(text);
}

export function listMutableSources(root: string, config: Config): string[] {
  return listFiles(root).filter((path) => isMutable(path) && isSourcePath(path, config));
}

export function readTargets(path: string): { file: string; name: string }[] {
  let bytes: Uint8Array;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw new UsageError(`${path} cannot be read: ${messageOf(error)}. ${NEXT_STEP}`);
  }
  const parsed = targetsFileSchema.safeParse(parseJson(decodeText(bytes), path, NEXT_STEP));
  if (parsed.success) return parsed.data.targets;
  const [issue] = parsed.error.issues;
  const cause = `${issue?.path.join(".") || "the whole file"}: ${issue?.message}`;
  throw new UsageError(`${path} is no list of targets (${cause}). ${NEXT_STEP}`);
}
