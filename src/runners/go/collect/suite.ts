// A module that is ready to be run: measured or plain, whole or in part. The project's files are only read.
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { GoPackage, GoRun, GoTest } from "../../../formats/readers/go-events.ts";
import type { Stop } from "../../../model/words.ts";
import { relativePath } from "../../../system/paths.ts";
import type { SuiteJob } from "../../runner.ts";
import type { GoArguments } from "../arguments.ts";
import { followGoTests } from "../go-test.ts";
import { type Overlay, writeOverlay, writeTexts } from "../overlay.ts";
import { firstFileIn, probeText } from "../probe-text.ts";
import { countersOf, type Instrumented, idOf, instrumentModule } from "./instrument.ts";
import { readLogs, startWork, type Work } from "./logs.ts";
import type { Module, Package } from "./packages.ts";
import { type GoTestFile, readGoTestFile } from "./test-file.ts";

/** A package to run. */
export interface Target extends Package {
  files: GoTestFile[];
  /** The files whose tests are reported. */
  selected: GoTestFile[];
  /** By path: test files that do not compile and are taken out, so that the others can run, and the compiler's words. */
  broken: Map<string, string>;
  /** By path: what is left of test files of which only some functions are taken out, and the compiler's first words. */
  trimmed: Map<string, GoTestFile & { errors: string }>;
}

export interface Suite {
  job: SuiteJob;
  args: GoArguments;
  module: Module;
  targets: Target[];
  instrumented: Map<string, Instrumented>;
  probes: Overlay;
  /** Once it is set, nothing more is started. */
  stop: Stop | null;
}

/** One run of one package. */
export interface Attempt extends GoPackage {
  work: Work;
}

function* probedTexts({ job, module, targets, instrumented }: Omit<Suite, "probes">): Iterable<[string, string]> {
  for (const { path, text } of instrumented.values()) yield [join(job.root, path), text];
  for (const { folder, name, code } of module.packages) {
    const counters = code.flatMap((path) => instrumented.get(path) ?? []).map(countersOf);
    if (code.length > 0) yield [firstFileIn(folder), [probeText("registry.go", name), ...counters].join("")];
  }
  for (const { folder, importPath, name, code, files } of targets) {
    for (const { path, marked } of files) yield [join(job.root, path), marked];
    for (const [at, clause] of [...new Set(files.map((file) => file.clause))].entries()) {
      const text = probeText("recorder.go", clause).replace("PACKAGE_ID", idOf(importPath));
      yield [join(folder, `proofline_recorder${at}_test.go`), text];
      for (const each of ["share", "unshared"])
        yield [join(folder, `proofline_${each}${at}_test.go`), probeText(`${each}.go`, clause)];
      if (clause === name && code.length > 0) continue;
      yield [join(folder, `proofline_registry${at}_test.go`), probeText("registry.go", clause)];
    }
  }
}

async function readTargets(job: SuiteJob, { packages }: Module): Promise<Target[]> {
  const own = new Set(job.files);
  const named = packages.filter(
    (each) => each.isNamed && [...each.code, ...each.testFiles].some((path) => own.has(path)),
  );
  const selected = new Set(job.select(named.flatMap(({ testFiles }) => testFiles)));
  const targets: Target[] = [];
  const hasTest = (path: string): boolean =>
    /^func (Test(?!Main\()|Fuzz)/m.test(readFileSync(join(job.root, path), "utf8"));
  // `go test` builds and vets a package that has no tests too, and no choice of test files would name it.
  const isWanted = ({ testFiles }: Package): boolean =>
    !job.isPartial || testFiles.some((path) => selected.has(path)) || (job.buildsAll && !testFiles.some(hasTest));
  for (const each of named.filter(isWanted)) {
    const files: GoTestFile[] = [];
    for (const path of each.testFiles) files.push(await readGoTestFile(job.root, path));
    targets.push({
      ...each,
      files,
      selected: files.filter(({ path }) => selected.has(path)),
      broken: new Map(),
      trimmed: new Map(),
    });
  }
  return targets;
}

export async function prepareSuite(job: SuiteJob, args: GoArguments, module: Module): Promise<Suite> {
  const [instrumented, targets] = await Promise.all([instrumentModule(job, module), readTargets(job, module)]);
  const suite = { job, args, module, targets, instrumented, stop: null };
  return { ...suite, probes: writeTexts(job.work, probedTexts(suite)) };
}

export interface AttemptOptions {
  /** After the user's. */
  flags?: string[];
  onTest?(test: GoTest, run: GoRun): void;
}

export async function attempt(
  suite: Suite,
  how: "measured" | "plain",
  targets: Target[],
  { flags = [], onTest }: AttemptOptions = {},
): Promise<Map<Target, Attempt>> {
  const { job, args, module } = suite;
  if (targets.length === 0 || suite.stop) return new Map();
  const logs = mkdtempSync(join(job.work, "logs-"));
  const removed = targets.flatMap(({ broken }) => [...broken.keys()]).map((path) => [join(job.root, path), ""]);
  const trimmed = targets
    .flatMap((target) => [...target.trimmed.values()])
    .map(({ path, text, marked }): [string, string] => [join(job.root, path), how === "measured" ? marked : text]);
  const overlay = writeOverlay(job.work, {
    ...(how === "measured" && suite.probes),
    ...writeTexts(job.work, trimmed),
    ...Object.fromEntries(removed),
  });
  const folders = targets.map(({ folder }) => `./${relativePath(job.cwd, folder)}`);
  const passedOn = args.flags.findIndex((flag) => /^--?args$/.test(flag));
  const ours = module.canVet ? flags : [...flags, "-vet=off"];
  const allFlags = args.flags.toSpliced(passedOn < 0 ? args.flags.length : passedOn, 0, ...ours);
  const { packages, ended, errors } = await followGoTests(
    job.watch,
    ["go", "test", "-json", "-count=1", overlay, ...folders, ...allFlags],
    { env: { ...module.env, ...(how === "measured" && { PROOFLINE_GO_LOGS: logs }) } },
    onTest,
  );
  suite.stop = ended.stop;
  const work = readLogs(logs);
  return new Map(
    targets.map((target): [Target, Attempt] => {
      const { importPath: path } = target;
      // Go refused the whole command, or was stopped before it came to this package.
      const unreached = { path, tests: [], latest: new Map(), output: "", buildFailure: ended.stop ? undefined : "" };
      const events: GoPackage = packages.get(path) ?? { ...unreached, outcome: "no-result" };
      const buildFailure = events.buildFailure === "" ? errors : events.buildFailure;
      return [target, { ...events, buildFailure, work: work.get(idOf(path)) ?? startWork() }];
    }),
  );
}
