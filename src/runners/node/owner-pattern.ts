// node:test has no config, and naming files replaces its default patterns. So owner files get a command of their own,
// in `posttest`, which leaves `npm test -- FILE` as it was.
import { manifestIn } from "../../collect/detect/manifest.ts";
import type { ShellCommand } from "../../system/shell/commands.ts";
import { isWindows, quoted } from "../../system/shell/quote.ts";
import type { Addition, OwnerFiles } from "../runner.ts";
import { addToJson, ownerGlob, takesOwners } from "../setup/owner-pattern.ts";
import { splitArguments } from "./script.ts";

const asWord = (word: string): string => (/^[\w@=:,./-]+$/.test(word) ? word : quoted(word));

/** Node reads globs from version 21 on. */
function readsGlobs(cwd: string): boolean {
  const { engines } = manifestIn(cwd) as { engines?: { node?: unknown } };
  const oldest = /\d+/.exec(String(engines?.node))?.[0] ?? process.versions.node;
  return [oldest, process.versions.node].every((version) => Number.parseInt(version, 10) >= 21);
}

function lineFor(
  { words: [program = "node", ...rest], env }: Pick<ShellCommand, "words" | "env">,
  owners: OwnerFiles,
): string {
  // A second run would overwrite a reporter's file.
  const flags = splitArguments(rest).flags.filter((flag) => !/^--(test-reporter|watch)/.test(flag));
  const variables = Object.entries(env).map(([name, value = ""]) => `${name}=${asWord(value)}`);
  const start = [...variables, ...[program, ...flags, "--test"].map(asWord)].join(" ");
  if (readsGlobs(owners.cwd)) return `${start} "${ownerGlob(owners)}"`;
  const { folder, suffix } = owners.conventions;
  const names = `-name ${quoted(`*${suffix}.*[jt]s`, false)}`;
  const search = owners.hasPackages
    ? `. -name node_modules -prune -o -path ${quoted(`*/${folder}/*`, false)} ${names} -print`
    : `${asWord(folder)} ${names} 2>/dev/null`;
  return `files=$(find ${search}); [ -z "$files" ] || ${start} $files`;
}

export function addOwnerPattern(owners: OwnerFiles): Addition[] {
  const scripts = manifestIn(owners.cwd).scripts ?? {};
  const commands = owners.commands.filter(({ words }) => words.includes("--test"));
  const patterns = commands.flatMap(({ words }) => splitArguments(words.slice(1)).patterns);
  const { suffix } = owners.conventions;
  if (takesOwners(patterns, owners) || `${scripts.test} ${scripts.posttest}`.includes(`${suffix}.`)) return [];

  const [command] = commands;
  const line = lineFor(command ?? { words: [], env: {} }, owners);
  const { packageManager } = manifestIn(owners.cwd) as { packageManager?: unknown };
  const skipsPost = /^yarn@(?!1\.)/.test(String(packageManager));
  const needsPosix = isWindows && (!readsGlobs(owners.cwd) || Object.keys(command?.env ?? {}).length > 0);
  // What the shell computes, and what a wrapper sets up, would be missing from a copy of the command.
  const isPlain = !owners.hasWrapper && !/[$`]/.test(String(scripts.test));
  if (!command || !isPlain || skipsPost || needsPosix || scripts.posttest !== undefined)
    return [{ path: "package.json", what: `\`${line}\` to what the "test" script runs` }];
  return [
    addToJson(owners.cwd, "package.json", "scripts", 'a "posttest" script that runs owner files', ([options]) => {
      options?.set("posttest", JSON.stringify(line));
      return true;
    }),
  ];
}
