// Whether the user's arguments picked some of the tests. What the project's own script picks is its whole suite.
import type { Filter } from "../model/evidence.ts";

/** Runners take `--testNamePattern` and `--test-name-pattern` alike. */
const spelling = (flag: string): string => flag.replace(/(?<=\w)-/g, "").toLowerCase();

function isFlag(word: string, flag: string): boolean {
  const [name = ""] = word.split("=", 1);
  return flag.startsWith("--") ? spelling(name) === spelling(flag) : word.startsWith(flag);
}

/** After a flag, a word may be its value, as in `--maxWorkers 2`. It then names no test file that ran. */
function namesFiles(word: string, previous: string | undefined, selected: readonly string[]): boolean {
  if (word.startsWith("-")) return false;
  if (!previous?.startsWith("-") || previous.includes("=")) return true;
  if (/^(\d+%?|true|false)$/.test(word)) return false;
  const part = word.replace(/^\.\//, "").toLowerCase();
  return (
    /[*|$\\]/.test(word) ||
    selected.some((path) => path.toLowerCase().includes(part) || part.endsWith(path.toLowerCase()))
  );
}

export interface Picked {
  /** The runner's flags that pick tests. What those leave out is not listed. */
  flags: readonly string[];
  selected: readonly string[];
  /** The test files that the runner knows and did not run. Undefined where some were not even listed. */
  leftOut: string[] | undefined;
}

/** It keeps only the arguments that pick, as others may hold a secret. */
export function filterBy(args: readonly string[], { flags, selected, leftOut }: Picked): Filter | null {
  const words = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined);
  const picks = (word = ""): boolean => flags.some((flag) => isFlag(word, flag));
  const picking = words.filter((word, at) => {
    const previous = words[at - 1];
    const isValue = picks(previous) && !previous?.includes("=") && !word.startsWith("-");
    return picks(word) || isValue || namesFiles(word, previous, selected);
  });
  if (picking.length === 0) return null;
  if (!leftOut || picking.some((word) => picks(word) || /\.[cm]?[jt]sx?:\d+$/.test(word))) return { args: picking };
  return leftOut.length > 0 ? { args: picking, leftOut } : null;
}
