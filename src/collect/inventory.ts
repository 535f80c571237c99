import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../model/config.ts";
import { ownerOf } from "../ownership/owner-path.ts";
import { readCommands } from "../source/commands.ts";
import { listFiles } from "../source/find.ts";
import { hasScript, isJavaScript, isSourcePath } from "../source/kinds.ts";
import { SETS_TESTS_UP } from "../test-syntax/vocabulary/declaring.ts";

/** The JavaScript of a project as it stood before the run. */
export interface Inventory {
  root: string;
  config: Config;
  /** Every file that git would not ignore. */
  all: string[];
  /** The text of each source file, by path. */
  sources: Map<string, string>;
  /** The same for Node's scripts with no extension. They get no probes, so one counts only where a child has run it. */
  commands: Map<string, string>;
  ownerFiles: string[];
}

export function inventoryOf(root: string, config: Config, all: string[] = listFiles(root)): Inventory {
  const scripts = all.filter(isJavaScript);
  const sources = all.filter((path) => hasScript(path) && isSourcePath(path, config));
  const texts = sources.map((path) => [path, readFileSync(join(root, path), "utf8")] as const);
  return {
    root,
    config,
    all,
    sources: new Map(texts.filter(([, text]) => !SETS_TESTS_UP.test(text))),
    commands: readCommands(root, config, all, /^#!.*\bnode/),
    ownerFiles: scripts.filter((path) => ownerOf(path, config.conventions)),
  };
}
