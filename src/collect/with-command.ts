// `run --command`: any JavaScript command. Node records its coverage, and c8 turns that into lines.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Fault } from "../model/evidence.ts";
import { isJavaScript, isSourcePath, isTestPath } from "../source/kinds.ts";
import { nodePath } from "../system/node-path.ts";
import { relativePath } from "../system/paths.ts";
import { environmentFor, quoted } from "../system/shell/quote.ts";
import { type Ended, watch } from "../system/watchdog.ts";
import { ownProject } from "./detect/own-project.ts";
import { lastLines, whyNoResult } from "./ending.ts";
import { filterBy } from "./filter.ts";
import { readLeft } from "./read-left.ts";
import type { CollectRequest, Gathered } from "./request.ts";

const MOCHA_FILTERS = ["-g", "--grep", "--fgrep", "--match"];
const NOTE =
  "The command was measured through c8, which gives no per-test facts: which tests ran, what each executed and whether any is fake are not known.";

/** c8's report on the product's files, or the reason that there is none. */
async function convert({ root, config }: CollectRequest, raw: string, work: string): Promise<Uint8Array | string> {
  const c8 = join(dirname(createRequire(import.meta.url).resolve("c8/package.json")), "bin/c8.js");
  // In place of the project's own c8 settings: `sources` alone says what the product is, and thresholds are ours to judge.
  const settings = join(work, "c8.json");
  writeFileSync(settings, "{}");
  const flags = ["--reporter=json", "--all=false", "--check-coverage=false", "--exclude=**/node_modules/**"];
  const args = [c8, "report", `--config=${settings}`, `--temp-directory=${raw}`, `--reports-dir=${work}`, ...flags];
  const ended = await watch(nodePath("c8"), args, { cwd: root }).done;
  const report = join(work, "coverage-final.json");
  if (!existsSync(report)) return `c8 could not read what Node recorded. Its last words:\n${lastLines(ended, root)}`;

  const files = Object.entries(JSON.parse(readFileSync(report, "utf8")) as object).filter(([file]) =>
    isSourcePath(relativePath(root, file), config),
  );
  return files.length > 0
    ? Buffer.from(JSON.stringify(Object.fromEntries(files)))
    : "Node recorded no source file of the project. Check that the command runs the tests on Node, with source maps for compiled code, and lets its processes end by themselves.";
}

function faultOf(ended: Ended, root: string): Fault | undefined {
  const [why, output] = [whyNoResult(ended), lastLines(ended, root)];
  const lastWords = output && ` Its last words:\n${output}`;
  if (why) return { kind: "run", file: ".", message: `The command ${why}.${lastWords}` };
  if (ended.code === 0) return undefined;
  return { kind: "error", file: ".", message: `The command failed with exit code ${ended.code}.${lastWords}` };
}

export async function collectWithCommand(request: CollectRequest, command: string, work: string): Promise<Gathered> {
  const { root, args = [], cap, stall, diagnosticsFile } = request;
  const { project, ownerFiles, apart } = ownProject(request);
  const raw = join(work, "v8");
  mkdirSync(raw);
  request.announce?.(`Runner: ${command} (through c8)`);
  const ended = await watch([command, ...args.map((word) => quoted(word))].join(" "), [], {
    shell: true,
    cwd: root,
    env: { ...environmentFor(root), NODE_V8_COVERAGE: raw },
    // Its own report is the only word on its tests.
    onOutput: request.onOutput,
    cap,
    stall,
    diagnosticsFile,
  }).done;

  const converted = await convert(request, raw, work);
  const inputs = typeof converted === "string" ? [] : [{ name: "c8's report", bytes: converted }];
  const left = { inputs, ownerFiles: ownerFiles.filter(isJavaScript), selected: new Set<string>(), apart };
  const { facts, sources } = await readLeft(project, left);
  const fault = faultOf(ended, root);
  if (fault) facts.faults.push(fault);
  if (typeof converted === "string" && fault?.kind !== "run")
    facts.faults.push({ kind: "run", file: ".", message: converted });
  facts.notes.push(NOTE);
  // Which tests the command ran is not known, so a path or a flag that usually picks some is taken to have done so.
  const flags = [...MOCHA_FILTERS, ...request.runners.flatMap(({ filterFlags }) => filterFlags)];
  const filter = filterBy(args, {
    flags,
    selected: project.all.filter((path) => isTestPath(path, request.config.conventions)),
    leftOut: undefined,
  });
  return { facts, sources, tools: ["c8"], origin: "input", filter, stop: ended.stop, launches: [] };
}
