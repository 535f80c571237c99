// A test can depend on a file that it never loads, by reading it. `affected` must know.
import fs from "node:fs";
import { isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";

/** Full paths. It is never cleared, as test files that share a process share what its modules have read. */
export const filesRead = new Set<string>();

const { apply, get, set } = Reflect;
const { captureStackTrace } = Error;
const RealError = Error;
const cwd = process.cwd.bind(process);

const SCRIPT = /\.([cm]?[jt]sx?|vue|svelte)$/;
/** These read a script to run it or to quote it in an error. `node:fs` opens what one of its callers asked for. */
const LOADER =
  /^node:(fs$|assert|internal\/(modules|source_map|assert))|[\\/]node_modules[\\/](tsx|source-map-support)[\\/]/;
const SETTINGS = /\.(jsonc?|ya?ml)$/;
/** Mocha reads its options in the process in which the tests run. */
const READS_OWN_OPTIONS = /[\\/]mocha[\\/]lib[\\/]cli[\\/](options|config)\.c?js$/;

let wasScriptRead = false;

/** Whether anything but a loader has read one of the project's scripts. */
export const hasReadScript = (): boolean => wasScriptRead;

/** The files of our own caller and of the reader's. */
function callersOf(above: (...args: never[]) => unknown): string[] {
  const { prepareStackTrace, stackTraceLimit } = RealError;
  try {
    RealError.prepareStackTrace = (_, frames) => frames.map((frame) => frame.getFileName() ?? "");
    RealError.stackTraceLimit = 2;
    const holder: { stack?: string[] } = {};
    captureStackTrace(holder, above);
    return holder.stack ?? [];
  } finally {
    RealError.prepareStackTrace = prepareStackTrace;
    RealError.stackTraceLimit = stackTraceLimit;
  }
}

function note(given: unknown): void {
  const isUrl = (given as URL | undefined)?.protocol === "file:";
  if (typeof given !== "string" && !isUrl) return;
  const named = isUrl ? fileURLToPath((given as URL).href) : (given as string);
  const path = isAbsolute(named) ? named : `${cwd()}/${named}`;
  if (/[\\/]node_modules[\\/]/.test(named) || filesRead.has(path)) return;
  if (SCRIPT.test(path)) {
    const [own = "", caller = ""] = callersOf(note);
    const ourFolder = /^.*[\\/]dist[\\/]/.exec(own)?.[0];
    if (LOADER.test(caller) || (ourFolder && caller.startsWith(ourFolder))) return;
    wasScriptRead = true;
  }
  if (SETTINGS.test(path) && READS_OWN_OPTIONS.test(callersOf(note)[1] ?? "")) return;
  filesRead.add(path);
}

function watch(host: object | undefined, names: string[]): void {
  for (const name of names) {
    const original: unknown = host && get(host, name);
    if (!host || typeof original !== "function") continue;
    const noted = new Proxy(original, {
      apply(target, self, args) {
        try {
          note(args[0]);
        } catch {
          // What is wrong with the path is for the real function to say.
        }
        return apply(target, self, args);
      },
    });
    set(host, name, noted);
  }
}

export function watchReads(): void {
  const names = ["readFile", "open", "copyFile"];
  const withSync = (some: string[]): string[] => some.flatMap((name) => [name, `${name}Sync`]);
  watch(fs, withSync(names));
  watch(fs.promises, names);
  watch(get(globalThis, "Deno"), withSync([...names, "readTextFile"]));
}
