// A launcher is a program in a script whose work is to start something else: `npm run`, `cross-env`, `run-s`.
import { win32 } from "node:path";
import type { Place, ShellCommand } from "../../system/shell/commands.ts";
import type { Script } from "../../system/shell/trace.ts";

/** A script of package.json, or a task of a runner's own config. */
export interface NamedScript extends Place {
  name: string;
  /** Added to its line. */
  args: string[];
  /** Without the scripts `preNAME` and `postNAME`. */
  alone?: boolean;
  /** A task goes before a script of the same name. */
  isTask?: boolean;
}

/** What a launcher starts. */
export type Next = ShellCommand | NamedScript | Script;

export interface Surroundings {
  /** The folders of the workspace that holds this folder. */
  membersAround(folder: string): string[];
}

/** Gets the words after the program's name. Undefined where they start nothing, as in `npm install`. */
export type Launcher = (args: string[], place: Place, around: Surroundings) => Next[] | undefined;

/** `./node_modules/.bin/jest.cmd`, `jest.js` and `jest@30` are all `jest`. */
export function programOf(word: string): string {
  return win32.basename(word).replace(/(\.([cm]?js|cmd|exe)|(?<=.)@[\w.^~-]+)$/, "");
}
