// A worker waits while its test file is marked. In a large suite, a thread marks the files before they are asked for.
import { statSync } from "node:fs";
import { Worker } from "node:worker_threads";
import type { Marked } from "../../../collect/instrument/around-compiler.ts";
import type { SourceMap } from "../../../collect/instrument/edits.ts";
import type { Resolver } from "../../../collect/instrument/resolve.ts";
import type { Settings } from "../../../collect/settings.ts";
import { distPath } from "../../../system/package-files.ts";

export interface Order {
  settings: Settings;
  /** The paths of all test files, and the files to mark. */
  known: string[];
  files: string[];
}
export type Resolved = Map<string, ReturnType<Resolver>>;
type Done = { file: string; text: string; resolved: Resolved; code: string; map: SourceMap };
export type FromThread = { file: string; specifiers: string[] } | Done;
type Resolve = (specifiers: string[], importer: string) => Promise<Resolved>;

/** Below this, starting the thread costs more than it saves. */
const FEWEST_FILES = 20;

export class MarksAhead {
  readonly #done = new Map<string, Done>();

  start({ files, ...order }: Order, resolve: Resolve): void {
    if (files.length < FEWEST_FILES) return;
    // Vitest takes the largest first too.
    const sizes = new Map(files.map((file) => [file, statSync(file, { throwIfNoEntry: false })?.size ?? 0]));
    const sorted = [...sizes].sort((a, b) => b[1] - a[1]).map(([file]) => file);
    const workerData: Order = { ...order, files: sorted };
    const thread = new Worker(distPath("runners/vitest/collect/ahead.entry.js"), { workerData, execArgv: [] });
    thread.on("message", async (message: FromThread) => {
      if ("code" in message) this.#done.set(message.file, message);
      else thread.postMessage(await resolve(message.specifiers, message.file));
    });
    // It only saves time: what it leaves undone is marked when it is asked for.
    thread.on("error", () => {});
    thread.unref();
  }

  /** Nothing comes back unless the text, and all that its imports name here, are as the thread had them. */
  async take(file: string, text: string, resolve: Resolve): Promise<Marked | undefined> {
    const done = this.#done.get(file);
    this.#done.delete(file);
    if (done?.text !== text) return undefined;
    const resolved = await resolve([...done.resolved.keys()], file);
    const isSame = [...resolved].every(([specifier, found]) => done.resolved.get(specifier) === found);
    return isSame ? { code: done.code, map: () => done.map } : undefined;
  }
}
