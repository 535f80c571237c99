import { homedir } from "node:os";
import { isAbsolute, sep } from "node:path";
import type { Fence, Filter, Mode } from "../fence.ts";

/** What is known of a shell while its script is followed. Nothing is run. */
export interface Shell {
  fence: Fence;
  cwd: string;
  /** A loop's variable has several values. */
  variables: Map<string, string[]>;
  /** Symlinks that the script has made so far, which are not on the disk yet. */
  links: Map<string, string>;
  /** Follows a script inside the script: `sh -c`, `eval`. */
  script(text: string, shell: Shell): string[];
  /** Follows a command that another starts: `xargs`, `find -exec`. */
  command(words: readonly string[], shell: Shell, input?: readonly string[]): string[];
}

/** One command, with its words expanded. */
export interface Call {
  name: string;
  args: readonly string[];
  /** The lines on its standard input, as far as they are known. */
  input: readonly string[];
  shell: Shell;
}

/** Checks what a command touches. Gives the lines that it prints, where those are names that a later command may use. */
// biome-ignore lint/suspicious/noConfusingVoidType: most commands print no names, and so return nothing.
export type Effect = (call: Call) => string[] | void;

/** Not normalised: `link/..` is the parent of the link's target, which only the disk can tell. */
export function pathIn({ cwd, links }: Shell, word: string): string {
  const plain = word.replace(/^~(?=\/|$)/, () => homedir()).replace(/^(\.\/)+(?=.)/, "");
  const path = isAbsolute(plain) ? plain : `${cwd}${sep}${plain}`;
  for (const [link, target] of links) if (`${path}/`.startsWith(`${link}/`)) return target + path.slice(link.length);
  return path;
}

export function touch(shell: Shell, mode: Mode, words: readonly (string | undefined)[], filter?: Filter): void {
  for (const word of words) if (word && word !== "-") shell.fence.check(mode, pathIn(shell, word), filter);
}

export interface Arguments {
  operands: string[];
  /** Whether any of these options was given. */
  has(...names: string[]): boolean;
  values(...names: string[]): string[];
}

/** Reads arguments as getopt does. `valued` names, with spaces between, the options that take a value. */
export function parseArguments(args: readonly string[], valued = "", stopAtOperand = false): Arguments {
  const takesValue = new Set(valued.split(" "));
  const options: [name: string, value?: string][] = [];
  const operands: string[] = [];
  const rest = [...args];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === "--") operands.push(...rest.splice(0));
    else if (!/^-./.test(arg)) operands.push(arg, ...(stopAtOperand ? rest.splice(0) : []));
    else if (arg.startsWith("--")) {
      const [name = "", value] = arg.slice(2).split(/=(.*)/s);
      options.push([name, value ?? (takesValue.has(name) ? rest.shift() : undefined)]);
    } else {
      for (let at = 1; at < arg.length; at++) {
        const name = arg[at] as string;
        options.push([name, takesValue.has(name) ? arg.slice(at + 1) || rest.shift() : undefined]);
        if (takesValue.has(name)) break;
      }
    }
  }
  return {
    operands,
    has: (...names) => options.some(([name]) => names.includes(name)),
    values: (...names) =>
      options.flatMap(([name, value]) => (names.includes(name) && value !== undefined ? value : [])),
  };
}

/** A table's rows, from keys that hold several names each. */
export function byName<Value>(rows: Record<string, Value>): [string, Value][] {
  return Object.entries(rows).flatMap(([names, value]) =>
    names.split(" ").map((name): [string, Value] => [name, value]),
  );
}
