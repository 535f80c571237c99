// Where each test file has a process of its own, a module is instrumented by the first that needs it. The others
// read the result, and never load the parser.
import fs from "node:fs";
import { join } from "node:path";

// Taken now: a test may mock any of them.
const { readFileSync, renameSync, writeFileSync } = fs;
const { parse, stringify } = JSON;

/** The instrumented text of a module, or nothing if it is to run as it is. */
export type Instrument = (file: string, code: string) => string | undefined;

let isBusy = false;

/** FNV-1a. An entry holds its file and source too, so a collision only costs a miss. */
function nameOf(file: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < file.length; at++) hash = Math.imul(hash ^ file.charCodeAt(at), 0x01000193);
  return `${(hash >>> 0).toString(36)}.module`;
}

function readEntry(path: string): [file?: string, source?: string, code?: string | null] {
  try {
    return parse(readFileSync(path, "utf8"));
  } catch {
    return [];
  }
}

/** `stage` keeps apart what one module needs before its compiler and after it. */
export function cachedInstrument(root: string, folder: string, stage: string, instrument: Instrument): Instrument {
  return (file, source) => {
    // Loading the instrumenter loads modules too.
    if (isBusy || !isOwnScript(root, file)) return undefined;
    const path = join(folder, stage + nameOf(file));
    const [knownFile, knownSource, known] = readEntry(path);
    if (knownFile === file && knownSource === source) return known ?? undefined;
    // Another hook has been here first.
    if (knownFile === file && known === source) return undefined;
    isBusy = true;
    try {
      const code = instrument(file, source);
      if (code === undefined && knownFile === file) return undefined;
      const draft = `${path}.${process.pid}-${Math.random()}`;
      writeFileSync(draft, stringify([file, source, code]));
      renameSync(draft, path);
      return code;
    } finally {
      isBusy = false;
    }
  };
}

export function isOwnScript(root: string, file: string): boolean {
  return (
    file.startsWith(root) &&
    /\.([cm]?[jt]s|[jt]sx|vue|svelte)$/.test(file) &&
    !/[\\/]node_modules[\\/]/.test(file.slice(root.length))
  );
}
