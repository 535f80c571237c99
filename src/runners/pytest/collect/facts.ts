// The facts of a whole run of pytest.
import { resolve } from "node:path";
import { readTestFile } from "../../../collect/assemble/test-files.ts";
import type { Facts, Fault } from "../../../model/evidence.ts";
import type { FileEvidence } from "../../../model/file-evidence.ts";
import { pack } from "../../../model/int-set.ts";
import { compareText } from "../../../model/lists.ts";
import { listSome, plural } from "../../../model/phrases.ts";
import type { TestEvidence, TestFileEvidence } from "../../../model/test-evidence.ts";
import { ownerOf } from "../../../ownership/owner-path.ts";
import { relativePath } from "../../../system/paths.ts";
import { readText } from "../../../system/text.ts";
import type { SuiteJob } from "../../runner.ts";
import { Coverage } from "./coverage.ts";
import { errorOf } from "./failures.ts";
import type { FileEntry, Journal } from "./journal.ts";
import type { Project } from "./project.ts";
import { TestAssembler } from "./tests.ts";

export interface Run {
  job: SuiteJob;
  project: Project;
  journal: Journal;
  /** Every file that git would not ignore. */
  all: string[];
  wasStopped: boolean;
}

/** When its process died or was stopped, if it was. */
export function whenCut({ isLoading, tests }: FileEntry): string | undefined {
  const during = [...tests.values()].find(({ hasStarted, end }) => hasStarted && !end);
  return during ? `during "${during.name}"` : isLoading ? "while loading it" : undefined;
}

function faultsOf({ project, wasStopped }: Run, file: FileEntry): Fault[] {
  const fault = { kind: "test-file", file: file.path } as const;
  if (file.failure) {
    const line = file.failure.frames.find((each) => each.file === file.path)?.line;
    return [
      { ...fault, ...(line && { line }), message: `It could not be loaded: ${errorOf(project, file.failure).message}` },
    ];
  }
  const when = whenCut(file);
  if (!when) return [];
  const died = `Its process died ${when}. Look for os._exit, pytest.exit, a crash in native code, a kill signal, or memory running out.`;
  return [{ ...fault, message: wasStopped ? `The run was stopped ${when}.` : died }];
}

function sourceFaults({ job, project, journal }: Run, paths: string[]): Fault[] {
  const stale = [...journal.stale].map((file) => ({
    file,
    message:
      "The tests ran an installed copy of it, which differs. Install the project again, best as editable: `pip install -e .`.",
  }));
  function hasChanged(path: string): boolean {
    try {
      return readText(resolve(job.root, path)) !== project.texts.get(path);
    } catch {
      return true;
    }
  }
  const changed = paths
    .filter(hasChanged)
    .map((file) => ({ file, message: "It changed during the run. Run again on a tree that stays still." }));
  return [...stale, ...changed].map((fault) => ({ kind: "source", ...fault }));
}

/** A file that skips itself as it loads lists no tests, and pytest counts it as one. */
function asSkipped({ path }: FileEntry): TestEvidence {
  const nothing = { touches: [], scopes: [], assertions: 0, checks: [], contacts: null };
  return { file: path, name: path, repeat: 0, grain: "case", outcome: "skipped", ...nothing };
}

function filesRead({ job, journal }: Run, file: FileEntry, known: Set<string>): string[] {
  const works = [...file.tests.values()].flatMap(({ work }) =>
    work ? [work.own, ...work.shared, ...work.forAll] : [],
  );
  const opened = new Set([journal.loading, file.top, ...new Set(works)].flat().flatMap(({ read }) => read));
  const paths = [...opened].map((path) => relativePath(job.root, resolve(job.cwd, path)));
  return [...new Set(paths)].filter((path) => known.has(path) && !path.endsWith(".py")).sort();
}

function notesOnChildren(tests: TestEvidence[], files: FileEvidence[]): string[] {
  const parents = tests.filter(({ contacts }) => contacts?.includes("child-process"));
  if (parents.length === 0 || files.every(({ lines, covered }) => lines === covered)) return [];
  const names = listSome(parents.map(({ name }) => JSON.stringify(name)));
  return [
    `Python is not measured in child processes, so code that runs only there is shown as not run. ${plural(parents.length, "test")} started one: ${names}.`,
  ];
}

export function factsOf(run: Run): Facts {
  const { job, project, journal } = run;
  for (const path of project.layout.owner_files) journal.fileAt(path);
  // `--doctest-modules` collects every module, and most hold no test.
  const isTestFile = ({ path, tests, failure }: FileEntry): boolean =>
    tests.size > 0 || failure !== undefined || !project.texts.has(path);
  const entries = [...journal.files.values()].filter(isTestFile).sort((a, b) => compareText(a.path, b.path));
  const loaded = new Set([...journal.loading, ...journal.rest].flatMap(({ lines }) => Object.keys(lines)));
  const own = new Set(job.files);
  const paths = job.sources.filter((path) => own.has(path) || loaded.has(path));
  const coverage = new Coverage(project, paths);
  const files = coverage.files(journal.loading, journal.rest);
  const assembler = new TestAssembler(project, coverage, job.args.length > 0);
  const tests = [...assembler.testsOf(entries), ...entries.filter(({ isSkipped }) => isSkipped).map(asSkipped)];

  const known = new Set(run.all);
  // One process imports them all, so any may have been loaded for any test file.
  const allLoaded = pack(paths.flatMap((path, index) => (loaded.has(path) ? index : [])));
  function isTargetIgnored(path: string): boolean {
    const { target = "", name = "" } = ownerOf(path, job.config.conventions) ?? {};
    const text = project.texts.get(`${target}.py`);
    if (text === undefined) return known.has(`${target}.py`);
    return project.source(`${target}.py`).ignoredFunctions.includes(name);
  }
  const testFiles = entries
    .filter(({ path }) => known.has(path) || /\.\w+$/.test(path))
    .map((file): TestFileEvidence => {
      const { path, isSelected } = file;
      const { facts } = readTestFile(job.root, path);
      const hasNotes = facts.waivers.length + facts.claims.length > 0;
      const notes = hasNotes ? project.testCode(path)?.notes.filter(({ about }) => !about) : undefined;
      const isWhole = isSelected && !file.failure && [...file.tests.values()].every(({ work }) => work);
      // pytest minds neither a file of helpers nor one that `-k` or `-m` empties. An owner file must hold a test.
      const isEmpty = isWhole && journal.hasListed && file.tests.size === 0 && !file.isSkipped && !file.isLoading;
      const mayBeEmpty = file.hasTests || !ownerOf(path, job.config.conventions);
      return {
        ...facts,
        ...(isEmpty && mayBeEmpty && { nothingToRun: true }),
        ...(notes && {
          waivers: notes.flatMap(({ waivers }) => waivers),
          claims: notes.flatMap(({ claims }) => claims),
        }),
        selected: isSelected,
        loaded: isWhole ? allLoaded : null,
        ...(isWhole && { read: filesRead(run, file, known), sharedProcess: true }),
        ...(isTargetIgnored(path) && { targetIgnored: true }),
      };
    });
  const faults = [...sourceFaults(run, paths), ...entries.flatMap((file) => faultsOf(run, file))];
  return { files, testFiles, tests, scopes: assembler.scopes, faults, notes: notesOnChildren(tests, files) };
}
