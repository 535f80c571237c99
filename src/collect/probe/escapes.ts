// A test that starts a process or opens a connection may be running the product where no probe can see it.

import childProcess from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { syncBuiltinESMExports } from "node:module";
import workerThreads from "node:worker_threads";
import type { Contact } from "../../model/test-evidence.ts";
import { canIntercept } from "../children/intercept.ts";
import { childFolder, preloadPath } from "../children/layout.ts";
import { type LivingChildren, measureChildren, type Place } from "../children/measure.ts";
import { contact, startChild } from "./contacts.ts";
import { watchReads } from "./reads.ts";
import { productText } from "./source-text.ts";

function onCall(host: object, name: string, kind: Contact): void {
  const original = Reflect.get(host, name) as (...args: unknown[]) => unknown;
  if (typeof original !== "function") return;
  const noted = new Proxy(original, {
    apply(target, self, args) {
      contact(kind);
      return Reflect.apply(target, self, args);
    },
    construct(target, args, newTarget) {
      contact(kind);
      return Reflect.construct(target, args, newTarget) as object;
    },
  });
  Reflect.set(host, name, noted);
}

/** Notes a contact whenever one of these functions is called. Those that are not there are passed over. */
export function noteCalls(host: object, names: string[], kind: Contact): void {
  for (const name of names) onCall(host, name, kind);
}

let living: LivingChildren | undefined;

/** A child that is left running is killed with no chance to write its counters. */
export const flushChildren = (): void => living?.flush();

/** The folders of the children that still run. */
export const livingChildren = (): string[] => living?.folders() ?? [];

function watchChildren(launch: string): void {
  if (!canIntercept) {
    noteCalls(childProcess.ChildProcess.prototype, ["spawn"], "child-process");
    noteCalls(childProcess, ["spawnSync", "execSync", "execFileSync"], "child-process");
    noteCalls(workerThreads, ["Worker"], "child-process");
    return;
  }
  const prefix = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  let started = 0;
  function placeForNext(): Place {
    const folder = childFolder(launch, `${prefix}-${started++}`);
    startChild(folder);
    if (productText.wasRead) contact("child-process");
    return { folder, preload: preloadPath(launch) };
  }
  living = measureChildren(placeForNext, () => contact("child-process"));
}

export function watchEscapes(launch: string): void {
  watchChildren(launch);
  watchReads();
  syncBuiltinESMExports();
  for (const channel of ["net.client.socket", "http.client.request.start", "undici:request:create"]) {
    subscribe(channel, () => contact("network"));
  }
}
