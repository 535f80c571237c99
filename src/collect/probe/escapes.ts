// A test that starts a process or opens a connection may be running the product where no probe can see it.
import childProcess from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { syncBuiltinESMExports } from "node:module";
import workerThreads from "node:worker_threads";
import { contact } from "./contacts.ts";

function onCall(host: object, name: string): void {
  const original = Reflect.get(host, name) as (...args: unknown[]) => unknown;
  if (typeof original !== "function") return;
  const noted = new Proxy(original, {
    apply(target, self, args) {
      contact("child-process");
      return Reflect.apply(target, self, args);
    },
    construct(target, args, newTarget) {
      contact("child-process");
      return Reflect.construct(target, args, newTarget) as object;
    },
  });
  Reflect.set(host, name, noted);
}

export function watchEscapes(): void {
  // Every asynchronous way to start a process ends in this method.
  onCall(childProcess.ChildProcess.prototype, "spawn");
  for (const name of ["spawnSync", "execSync", "execFileSync"]) onCall(childProcess, name);
  onCall(workerThreads, "Worker");
  syncBuiltinESMExports();
  for (const channel of ["net.client.socket", "http.client.request.start", "undici:request:create"]) {
    subscribe(channel, () => contact("network"));
  }
}
