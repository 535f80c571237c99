// What went wrong in a package, other than that one of its tests failed.
import { basename } from "node:path";
import { failureOutsideTests, type GoTest } from "../../../formats/readers/go-events.ts";
import type { Fault } from "../../../model/evidence.ts";
import type { Attempt, Suite, Target } from "./suite.ts";

function notBuilt(file: string, kind: Fault["kind"], errors: string): Fault {
  const lines = errors
    .trim()
    .split("\n")
    .filter((line) => !line.startsWith("# "));
  const own = lines.find((line) => line.includes(`${basename(file)}:`));
  const message = `Its package does not compile: ${[...new Set([own ?? [], lines].flat())].join("\n")}`;
  const line = Number(/\.go:(\d+)/.exec(own ?? "")?.[1]);
  return { kind, file, message, ...(line > 0 && { line }) };
}

function faultsOfRun({ stop }: Suite, { files, selected }: Target, run: Attempt, wasMeasured: boolean): Fault[] {
  const fileOf = ({ titles }: GoTest): string | undefined =>
    files.find(({ tests }) => tests.some(({ name }) => name === titles[0]))?.path;
  const home = (selected.find(({ setsUp }) => setsUp) ?? selected[0])?.path ?? ".";
  const outside = failureOutsideTests(run);
  if (outside && run.tests.length === 0) {
    return selected.map(({ path }) => ({ kind: "test-file", file: path, message: outside }));
  }
  if (outside) return [{ kind: "error", file: home, message: outside }];
  // A benchmark is no test of ours, and its failure still fails the package.
  const stranger = run.tests.find((test) => test.outcome === "failed" && fileOf(test) === undefined);
  if (stranger) return [{ kind: "error", file: home, message: `${stranger.name} failed.\n${stranger.output}`.trim() }];

  // A goroutine's panic, or Go's time limit, fails a test and loses what it ran.
  const isCutShort = ({ name, outcome, isPaused }: GoTest): boolean =>
    !isPaused && (outcome === "no-result" || (wasMeasured && run.work.tests.get(name)?.hasEnded === false));
  const last = run.tests.findLast(isCutShort);
  if (!last) {
    const message = "`go test` ended before this package did. Look for a kill signal, or memory running out.";
    return run.outcome === "no-result" && !stop ? [{ kind: "test-file", file: home, message }] : [];
  }
  const hint =
    last.outcome === "failed" ? "What it ran is not known" : "Look for os.Exit, log.Fatal, or memory running out";
  const said = last.outcome === "failed" ? "" : last.output;
  const message = stop
    ? `The run was stopped during ${last.name}.`
    : `Its process ended during ${last.name}. ${hint}.\n${said}`;
  return [{ kind: "test-file", file: fileOf(last) ?? home, message: message.trim() }];
}

export function faultsOf(suite: Suite, target: Target, run: Attempt, wasMeasured: boolean): Fault[] {
  const { selected, broken, trimmed, code } = target;
  const unbuilt = selected.flatMap(({ path }) => {
    const errors = trimmed.get(path)?.errors ?? broken.get(path) ?? run.buildFailure;
    return errors === undefined ? [] : notBuilt(path, "test-file", errors);
  });
  if (run.buildFailure === undefined) return [...unbuilt, ...faultsOfRun(suite, target, run, wasMeasured)];
  return selected.length > 0 ? unbuilt : [notBuilt(code[0] ?? ".", "run", run.buildFailure)];
}
