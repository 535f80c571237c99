import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseConfig } from "../../../../config/parse.ts";
import { CONFIG_FILE, type Config, configSchema } from "../../../../model/config.ts";
import { readText } from "../../../../system/text.ts";
import type { Assignment } from "../../pool/protocol.ts";

/** All that a job is told. Its lease stays with the worker. */
export type Order = Pick<Assignment, "sha" | "folder" | "capSeconds" | "task">;

/** The working tree in which a project's dependencies are installed, for each fresh checkout to borrow. */
export function installedTree(cache: string): string {
  return join(cache, "tree");
}

export function configIn(root: string): Config {
  const path = join(root, CONFIG_FILE);
  return existsSync(path) ? parseConfig(readText(path)) : configSchema.parse({});
}
