// What a package's `test` script does to the patterns in a runner's config.
import { isStart } from "../../collect/detect/scripts.ts";
import { follow } from "../../collect/script/follow.ts";
import { programOf } from "../../collect/script/launcher.ts";
import type { Addition, OwnerFiles, Runner } from "../runner.ts";

/** Flags that take no value, so that a word after one is a filter. */
const SWITCH =
  /^(-i|--(run|coverage|ci|silent|verbose|globals|runInBand|passWithNoTests|forceExit|detectOpenHandles)|--no-.*|--.*=.*)$/;

/** Nothing is run to find them. */
export function readTestCommands(runner: Runner, cwd: string): Pick<OwnerFiles, "commands" | "hasWrapper"> {
  const reader = { runners: [runner], mayAsk: false, membersAround: () => [] };
  const found = follow({ name: "test", args: [], cwd, env: {}, isTask: true }, reader);
  const commands = found
    .filter(isStart)
    .filter((start) => start.cwd === cwd)
    .map(({ words, env }) => {
      const own = Object.entries(env).filter(([name]) => !/^(npm_|PATH$|PWD$)/i.test(name));
      return { words, cwd, env: Object.fromEntries(own) };
    });
  return { commands, hasWrapper: found.some(({ kind }) => kind === "wrapper") };
}

export interface Narrowing {
  /** The config that the script names. */
  config?: string;
  /** The script's filters would hide owner files, whatever the config says. */
  additions: Addition[];
}

export function narrowingOf({ commands: whole, conventions: { folder } }: OwnerFiles, program: string): Narrowing {
  const commands = whole.map(({ words }) => words.slice(words.findIndex((word) => programOf(word) === program) + 1));
  const isNarrowed = (words: string[]): boolean =>
    !words.some((word) => word.includes(folder)) &&
    words.some(
      (word, at) =>
        /^--(testPathPatterns?|testMatch|testRegex|dir)(=|$)/.test(word) ||
        (!/^(-|run$|watch$)/.test(word) && (!words[at - 1]?.startsWith("-") || SWITCH.test(words[at - 1] ?? ""))),
    );
  const [, config] = /(?:^|\0)(?:--config|-c)[=\0]([^\0]+)/.exec(commands[0]?.join("\0") ?? "") ?? [];
  const isHidden = commands.length > 0 && commands.every(isNarrowed);
  const what = `${folder}/ to the paths that the "test" script gives ${program}`;
  return { config, additions: isHidden ? [{ path: "package.json", what }] : [] };
}
