import { existsSync } from "node:fs";
import { join } from "node:path";
import { atomicWrite } from "../../system/atomic-write.ts";
import type { Options } from "./config-options.ts";
import { type ConfigStyle, editConfigs } from "./runner-configs.ts";

/** Sets each of the settings to true. False where one is computed, and so is left alone. */
export function turnOn(settings: readonly string[], all: readonly Options[]): boolean {
  let complete = true;
  for (const options of all) {
    for (const name of settings) {
      if ((options.get(name)?.type ?? "Literal") === "Literal") options.set(name, "true");
      else complete = false;
    }
  }
  return complete;
}

/** Turns on auto-restoring mocks in the runner's config and in those of its projects. Gives a line on each file. */
export function restoreMocks(root: string, style: ConfigStyle): string[] {
  const settings = style.mockSettings.join(", ");
  const said: string[] = [];
  for (const { path, text, complete } of editConfigs(root, style, (all) => turnOn(style.mockSettings, all))) {
    if (text !== undefined) {
      said.push(`${existsSync(join(root, path)) ? "Changed" : "Wrote"} ${path}: turned on ${settings}.`);
      atomicWrite(join(root, path), text);
    }
    if (!complete) said.push(`Part of ${path} could not be edited safely. Set ${settings} to true there yourself.`);
    else if (text === undefined) said.push(`Kept ${path}: it restores mocks already.`);
  }
  return said;
}
