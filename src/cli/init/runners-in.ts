import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../../model/config.ts";
import type { RunnerName } from "../../model/words.ts";
import { manifestIn } from "./manifest.ts";
import { configIn } from "./runner-configs.ts";

/** The runners that a folder shows signs of. Setting up needs no single answer, and none need be installed yet. */
export function runnersIn(folder: string, config: Config): RunnerName[] {
  if (config.runner) return [config.runner];
  const { dependencies, devDependencies, scripts } = manifestIn(folder);
  const commands = Object.values(scripts ?? {}).join("\n");
  const uses = (name: string): boolean =>
    name in { ...dependencies, ...devDependencies } || new RegExp(`\\b${name}\\b`).test(commands);
  const signs: Record<RunnerName, boolean> = {
    vitest: uses("vitest") || Boolean(configIn(folder, ".", "vitest")?.startsWith("vitest")),
    jest: uses("jest") || configIn(folder, ".", "jest") !== undefined,
    deno: ["deno.json", "deno.jsonc"].some((name) => existsSync(join(folder, name))),
    node: /\s--test\b/.test(commands),
  };
  return (Object.keys(signs) as RunnerName[]).filter((runner) => signs[runner]);
}
