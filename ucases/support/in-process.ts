// A whole collection without a runner or a second process: files are instrumented, run against a real probe whose log
// goes straight to the journal, assembled and analysed.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { compileFunction } from "node:vm";
import { transformSync } from "esbuild";
import { expect, expectTypeOf, vi } from "vitest";
import { analyse } from "../../src/analyse/analyse.ts";
import { Coverage } from "../../src/collect/assemble/coverage.ts";
import { factsOf } from "../../src/collect/assemble/facts.ts";
import { Journal } from "../../src/collect/assemble/journal.ts";
import { Instrumenter } from "../../src/collect/instrument/instrumenter.ts";
import { plainResolver } from "../../src/collect/instrument/resolve.ts";
import { noteEnvironment } from "../../src/collect/probe/contacts.ts";
import { Probe } from "../../src/collect/probe/probe.ts";
import { PROBE_GLOBAL } from "../../src/collect/probe/protocol.ts";
import { configSchema } from "../../src/model/config.ts";
import { evidenceOf, sealPart } from "../../src/model/union.ts";
import { part } from "./facts.ts";
import { miniRunner } from "./mini-runner.ts";
import { scratch } from "./scratch.ts";
import { asking } from "./vitest-project.ts";

/** Proofline may be measuring these very tests, with a probe of its own under the usual name. */
const OUR_GLOBAL = `${PROBE_GLOBAL}UnderTest`;
const config = configSchema.parse({});
const requireInstalled = createRequire(import.meta.url);

/** Files under `src/` are the product. Those named `*.test.*` run as tests, each after `test/setup.ts` if there is one. */
export async function collectInProcess(files: Record<string, string>) {
  const root = scratch({ ...files, "modules/.keep": "" });
  const modules = join(root, "modules");
  const all = Object.keys(files);
  const sources = new Map(Object.entries(files).filter(([path]) => /^src\/(?!.*\.test\.)/.test(path)));
  const inventory = { root, config, all, sources, commands: new Map(), ownerFiles: [] };
  const coverage = new Coverage(inventory, modules);
  const journal = new Journal(coverage);
  const settings = { root, modules, sources: [...sources.keys()], ownerFiles: [], conventions: config.conventions };
  const instrumenter = new Instrumenter(settings);

  for (const testFile of all.filter((path) => path.includes(".test."))) {
    const probe = new Probe((record) => journal.add(JSON.parse(JSON.stringify(record)), testFile), undefined);
    const runner = miniRunner(probe);
    const globals = { ...runner.globals, expect, expectTypeOf, vi };
    const loaded = new Map<string, { exports: object }>();
    function load(file: string) {
      if (!loaded.has(file)) {
        const module = { exports: {} };
        loaded.set(file, module);
        const text = readFileSync(file, "utf8");
        const marked = (instrumenter.instrument(file, text)?.code ?? text).replaceAll(PROBE_GLOBAL, OUR_GLOBAL);
        const { code } = transformSync(marked, { loader: "ts", format: "cjs", supported: { "dynamic-import": false } });
        const require = (specifier: string) => {
          const found = specifier.startsWith(".") && plainResolver(file)(specifier);
          return found ? load(found) : specifier === "vitest" ? globals : requireInstalled(specifier);
        };
        const run = compileFunction(code, ["module", "exports", "require"], { contextExtensions: [globals] });
        run(module, module.exports, require);
      }
      return loaded.get(file)?.exports;
    }
    Reflect.set(globalThis, OUR_GLOBAL, probe);
    noteEnvironment();
    probe.beginFile({ file: testFile });
    if (files["test/setup.ts"]) load(join(root, "test/setup.ts"));
    load(join(root, testFile));
    await runner.run();
    probe.endFile();
    vi.useRealTimers().unstubAllGlobals().unstubAllEnvs().restoreAllMocks();
  }

  const { facts } = factsOf(inventory, coverage, journal, false);
  const { report } = analyse(evidenceOf([sealPart({ ...part({}), ...facts })]));
  const failed = facts.tests.find((each) => each.outcome !== "passed");
  if (failed) throw new Error(`"${failed.name}" did not pass: ${failed.error?.message}`);
  const evidence = (name: string) => facts.tests.find((each) => each.name === name);
  return { facts, report, evidence, ...asking(report) };
}

export const STOCK = `
export const LIMIT = 9;
export const seen = [];
export class OutOfStock extends Error {}
export class Shelf { constructor(store) { this.store = store; } put(n) { this.store.put(n); } }
export const double = (n) => n * 2;
export const isEven = (n) => n % 2 === 0;
export function fill(list) { list.push(1); }
export function each(visit) { visit(7); }
export function check(n) { if (n < 0) throw new RangeError("negative"); }
export async function later(n) { await null; if (n < 0) throw new Error("no"); return n; }
export function reset() { seen.length = 0; }`;

/** Runs the text as a test file that imports all of `STOCK`, on its first line. */
export function collectTests(text: string, others: Record<string, string> = {}) {
  const names = [...STOCK.matchAll(/export (?:async )?\w+ (\w+)/g)].map((match) => match[1]);
  const header = `import assert from "node:assert"; import { ${names} } from "../src/stock";`;
  return collectInProcess({ "src/stock.ts": STOCK, "test/stock.test.ts": `${header} ${text}`, ...others });
}

/** What became of one test with this body, below this top level. */
export async function collectOne(body: string, top = "") {
  const { evidence, codes } = await collectTests(`${top}\ntest("it", async () => { ${body} });`);
  return { ...evidence("it"), codes: codes("it") };
}
