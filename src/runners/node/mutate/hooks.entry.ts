// Node's module hooks, for a worker. Node never forgets an ES module, so each load of a test file has a number, which
// passes from importer to imported in the URL.
import { readFileSync } from "node:fs";
import type { LoadHook, ResolveHook } from "node:module";
import { fileURLToPath } from "node:url";
import type { Setup } from "../../../mutate/execute/worker/protocol.ts";
import { isProjectFile } from "../../../mutate/execute/worker/requires.ts";
import { LOAD_PARAMETER, NODE_TEST_GLOBAL } from "./protocol.ts";

const STAND_IN = "proofline:test";
const NAMES =
  "after, afterEach, assert, before, beforeEach, describe, it, mock, only, run, skip, snapshot, suite, test, todo";
let compiled: Setup["compiled"] = {};

export function initialize(setup: Setup): void {
  compiled = setup.compiled;
}

export const resolve: ResolveHook = async (specifier, context, next) => {
  const parent = new URL(context.parentURL ?? "file:///");
  const load = parent.searchParams.get(LOAD_PARAMETER);
  const isOurs = parent.pathname.endsWith("/node/mutate/worker.entry.js");
  if (specifier === "node:test" && !isOurs) return { url: STAND_IN, format: "module", shortCircuit: true };
  const resolved = await next(specifier, context);
  const url = new URL(resolved.url);
  if (load === null || url.protocol !== "file:" || !isProjectFile(url.pathname)) return resolved;
  url.searchParams.set(LOAD_PARAMETER, load);
  return { ...resolved, url: url.href };
};

export const load: LoadHook = async (url, context, next) => {
  if (url === STAND_IN) {
    const source = `const api = globalThis.${NODE_TEST_GLOBAL}; export default api; export const { ${NAMES} } = api;`;
    return { format: "module", source, shortCircuit: true };
  }
  const loaded = await next(url, context);
  const copy = url.startsWith("file:") ? compiled[fileURLToPath(url)] : undefined;
  // CommonJS has no source here, and gets its compiled text from `require`.
  return copy && loaded.source ? { ...loaded, source: readFileSync(copy, "utf8") } : loaded;
};
