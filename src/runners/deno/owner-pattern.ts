import { manifestIn } from "../../collect/detect/manifest.ts";
import { firstExisting } from "../config-files.ts";
import type { Addition, OwnerFiles } from "../runner.ts";
import { addToJson, ownerGlob, takesOwners } from "../setup/owner-pattern.ts";
import { denoConfigs } from "./config.ts";
import { splitDenoArguments } from "./script.ts";

/** `deno test` as the last command of a line, with nothing after its own arguments. */
const ENDS_IN_TEST = /(^|&& *)deno test( (?!--( |$))[^\s&|;<>#]+)*$/;

export function addOwnerPattern(owners: OwnerFiles): Addition[] {
  const { cwd } = owners;
  // Only `*` and `?` are special to Deno, and it passes over files that are no scripts.
  const glob = JSON.stringify(ownerGlob(owners, "*"));
  const path = firstExisting(cwd, ["deno.json", "deno.jsonc"]);
  const [config] = path ? denoConfigs(undefined)(cwd) : [];
  const task = config?.tasks?.test;
  const paths = owners.commands.map(({ words }) => splitDenoArguments(words.slice(words.indexOf("test") + 1)).paths);
  // A folder stands only for the files in it that are named as tests.
  if (paths.some((some) => takesOwners(some, owners))) return [];

  // Paths on the command line replace the config's.
  if (paths.length > 0 && (!path || paths.every((some) => some.length > 0))) {
    const added = paths.at(-1)?.length ? glob : `. ${glob}`;
    const what = `${added} to the paths of \`deno test\``;
    const line = String(task ?? manifestIn(cwd).scripts?.test);
    return [
      addToJson(cwd, task && path ? path : "package.json", task ? "tasks" : "scripts", what, ([options]) => {
        if (options?.get("test")?.type !== "Literal" || !ENDS_IN_TEST.test(line)) return false;
        options.set("test", JSON.stringify(`${line} ${added}`));
        return true;
      }),
    ];
  }
  if (takesOwners(config?.test?.include ?? [], owners)) return [];
  return [
    addToJson(cwd, path ?? "deno.json", "test", `${glob} to test.include`, ([options]) => {
      if (options?.get("include")) return options.append("include", glob);
      options?.set("include", `[".", ${glob}]`);
      return true;
    }),
  ];
}
