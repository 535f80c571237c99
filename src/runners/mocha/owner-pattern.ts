// The paths of Mocha's command and of its configs add up. Once any is given, `./test` is no longer the default.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { manifestIn } from "../../collect/detect/manifest.ts";
import type { Addition, OwnerFiles } from "../runner.ts";
import { addToJson, ownerGlob, takesOwners } from "../setup/owner-pattern.ts";
import { findConfig } from "./detect.ts";
import { firstArgumentAt, splitArguments } from "./script.ts";

/** Where Mocha's command ends the script, words can be added to it. */
const ENDS_IN_MOCHA = /(^|[\s/])_?mocha(\.js)?(\s[^&|;<>#`()]*)?$/;

export function addOwnerPattern(owners: OwnerFiles): Addition[] {
  const { cwd, commands, conventions } = owners;
  const given = commands.map(({ words }) => splitArguments(words.slice(firstArgumentAt(words))));
  const named = given.flatMap(({ flags }) => flags).find((flag) => flag.startsWith("--config="));
  const config = named?.slice("--config=".length) ?? findConfig(cwd);
  const manifest = manifestIn(cwd);
  const isFile = config !== undefined && config !== "package.json" && existsSync(join(cwd, config));
  const settings = `${isFile ? readFileSync(join(cwd, config), "utf8") : ""} ${JSON.stringify(manifest.mocha)}`;
  const patterns = given.flatMap((each) => each.patterns);
  if (takesOwners(patterns, owners) || settings.includes(`${conventions.suffix}.`)) return [];

  const glob = `"${ownerGlob(owners, "*")}"`;
  const hasPaths = given.at(-1)?.patterns.length || /\bspec["']?\s*:/.test(settings);
  const words = hasPaths ? glob : `test ${glob}`;
  const script = String(manifest.scripts?.test ?? "");
  const what = `${words} to the paths that the "test" script gives mocha`;
  if (commands.length === 0 || !ENDS_IN_MOCHA.test(script)) return [{ path: "package.json", what }];
  return [
    addToJson(cwd, "package.json", "scripts", what, ([scripts]) => {
      scripts?.set("test", JSON.stringify(`${script.trimEnd()} ${words}`));
      return true;
    }),
  ];
}
