// A thread of Vitest's main process. It marks test files, and asks the main thread what their imports name.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { Instrumenter } from "../../../collect/instrument/instrumenter.ts";
import type { FromThread, Order, Resolved } from "./ahead.ts";

const port = parentPort as MessagePort;
const tell = (message: FromThread): void => port.postMessage(message);
const { settings, known, files } = workerData as Order;
const instrumenter = new Instrumenter(settings);
instrumenter.addTestFiles(known);

for (const file of files) {
  const text = readFileSync(file, "utf8");
  const prepared = instrumenter.kindOf(file) === "test" ? instrumenter.prepare(file, text) : undefined;
  if (!prepared) continue;
  tell({ file, specifiers: prepared.specifiers });
  const [resolved] = (await once(port, "message")) as [Resolved];
  const marked = prepared.finish((specifier) => resolved.get(specifier));
  if (marked) tell({ file, text, resolved, code: marked.code, map: marked.map(file) });
}
