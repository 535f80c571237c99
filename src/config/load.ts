import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { CONFIG_FILE, type Config, configSchema } from "../model/config.ts";
import { messageOf, UsageError } from "../model/errors.ts";
import { decodeText } from "../system/text.ts";
import { parseConfig } from "./parse.ts";

const MOST_BYTES = 1 << 20;

export function hasConfig(root: string): boolean {
  return existsSync(join(root, CONFIG_FILE));
}

/** The project's config, or the defaults where it has none. */
export function loadConfig(root: string): Config {
  if (!hasConfig(root)) return configSchema.parse({});
  const path = join(root, CONFIG_FILE);
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > MOST_BYTES) {
    throw new UsageError(`${CONFIG_FILE} must be a file of at most 1 MB. Remove it, and run \`proofline init\`.`);
  }
  let bytes: Uint8Array;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw new UsageError(`${CONFIG_FILE} cannot be read: ${messageOf(error)}. Check its permissions.`);
  }
  return parseConfig(decodeText(bytes), CONFIG_FILE);
}
