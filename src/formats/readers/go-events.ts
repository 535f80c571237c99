// The events of `go test -json` (`go doc cmd/test2json`), gathered into packages and their tests.
import type { TestError } from "../../model/test-evidence.ts";
import type { Outcome } from "../../model/words.ts";
import { isObject } from "../shape.ts";

const KEPT_CHARACTERS = 8000;
const ENDINGS = new Map<unknown, Outcome>([
  ["pass", "passed"],
  ["fail", "failed"],
  ["skip", "skipped"],
]);
/** The lines with which `testing` frames a test's own output. */
const FRAME = /^\s*(=== (RUN|PAUSE|CONT|NAME)|--- (PASS|FAIL|SKIP):) |^(PASS|FAIL)\n|^(ok |FAIL|\? ) *\t/;
const CRASH = /^(panic|fatal error): /m;

export interface GoTest {
  /** As Go has it: `TestTotal/empty_cart`. */
  name: string;
  /** The top-level test's name, then those of its subtests. */
  titles: string[];
  outcome: Outcome;
  /** It waits for its turn among the parallel tests. */
  isPaused: boolean;
  milliseconds?: number;
  output: string;
}

export interface GoPackage {
  path: string;
  /** With `-count`, a name comes several times. */
  tests: GoTest[];
  latest: Map<string, GoTest>;
  /** `no-result` until it has ended. */
  outcome: Outcome;
  /** What it printed outside any test. */
  output: string;
  /** The compiler's or vet's words, where it could not be built. Before Go 1.24 they are not among the events. */
  buildFailure?: string;
}

export interface GoRun {
  packages: Map<string, GoPackage>;
  /** What building printed, by the id of the package. */
  builds: Map<string, string>;
}

export function startGoRun(): GoRun {
  return { packages: new Map(), builds: new Map() };
}

function packageIn({ packages }: GoRun, path: string): GoPackage {
  const known = packages.get(path) ?? { path, tests: [], latest: new Map(), outcome: "no-result", output: "" };
  packages.set(path, known);
  return known;
}

/** A crash starts the text afresh, so that a talkative test cannot push it out. */
function withOutput(kept: string, more: unknown): string {
  if (typeof more !== "string" || FRAME.test(more)) return kept;
  if (CRASH.test(more) && !CRASH.test(kept)) return kept.slice(0, KEPT_CHARACTERS / 2) + more.slice(0, KEPT_CHARACTERS);
  return kept.length < KEPT_CHARACTERS ? kept + more.slice(0, KEPT_CHARACTERS) : kept;
}

function startTest(within: GoPackage, name: string): GoTest {
  // A subtest's own name may hold slashes, so it starts where the name of a test that has run ends.
  const titles: string[] = [];
  let start = 0;
  for (let slash = name.indexOf("/"); slash > 0 && slash < 1000; slash = name.indexOf("/", slash + 1)) {
    if (within.latest.get(name.slice(0, slash))?.outcome !== "no-result") continue;
    titles.push(name.slice(start, slash));
    start = slash + 1;
  }
  const test: GoTest = {
    name,
    titles: [...titles, name.slice(start)],
    outcome: "no-result",
    isPaused: false,
    output: "",
  };
  within.tests.push(test);
  within.latest.set(name, test);
  return test;
}

/** Go reports no ending for the tests that were at work when a goroutine panicked or its time limit struck. */
function endPackage(ended: GoPackage, outcome: Outcome): void {
  ended.outcome = outcome;
  const crash = [...ended.tests, ended].findLast(({ output }) => CRASH.test(output));
  if (outcome !== "failed" || !crash || (crash !== ended && crash.outcome === "failed")) return;
  for (const test of ended.tests) {
    if (test.outcome !== "no-result" || test.isPaused) continue;
    test.outcome = "failed";
    test.output = crash.output;
  }
}

/** Takes one line of the stream. Gives the test that it ends, if any. Throws where the line is broken JSON. */
export function addGoEvent(run: GoRun, line: string): GoTest | undefined {
  const unbuilt = /^FAIL\s+(\S+) \[(build|setup) failed\]/.exec(line)?.[1];
  if (unbuilt) Object.assign(packageIn(run, unbuilt), { outcome: "failed", buildFailure: "" });
  const event: unknown = /^\s*\{\s*("|$)/.test(line) ? JSON.parse(line) : undefined;
  if (!isObject(event) || typeof event.Action !== "string") return undefined;
  const { Action, Package = "", Test, Output, Elapsed, ImportPath, FailedBuild } = event;
  if (typeof ImportPath === "string") {
    run.builds.set(ImportPath, withOutput(run.builds.get(ImportPath) ?? "", Output));
    return undefined;
  }
  const within = packageIn(run, String(Package));
  const ending = ENDINGS.get(Action);
  if (typeof Test !== "string" || (Test.startsWith("Benchmark") && Action !== "fail")) {
    if (Action === "start") within.outcome = "no-result";
    within.output = withOutput(within.output, Output);
    if (/^FAIL\s.*\[(build|setup) failed\]/.test(String(Output))) within.buildFailure ??= "";
    if (typeof FailedBuild === "string") within.buildFailure = run.builds.get(FailedBuild) ?? "";
    if (ending && Test === undefined) endPackage(within, ending);
    return undefined;
  }
  const test = (Action === "run" ? undefined : within.latest.get(Test)) ?? startTest(within, Test);
  test.output = withOutput(test.output, Output);
  if (Action === "pause" || Action === "cont") test.isPaused = Action === "pause";
  if (!ending) return undefined;
  test.outcome = ending;
  if (typeof Elapsed === "number" && Elapsed >= 0) test.milliseconds = Elapsed * 1000;
  return test;
}

export function errorOfGoTest({ outcome, output }: GoTest): TestError | undefined {
  if (outcome !== "failed") return undefined;
  const [said = "", stack] = output.split(/\n+(?=goroutine \d+ )(.*)/s);
  // A bare `t.Fatal()` prints its place and no more.
  const message = said
    .replace(/^ {4}/gm, "")
    .trim()
    .replace(/^\S+\.go:\d+:$/, "$& It failed, with no message.");
  return { message: message || "It failed, or one of its subtests did.", stack };
}

/** Why a package that was built failed, where none of its tests did. */
export function failureOutsideTests({ outcome, tests, output, buildFailure }: GoPackage): string | undefined {
  if (outcome !== "failed" || buildFailure !== undefined) return undefined;
  if (tests.some((test) => test.outcome === "failed" || test.outcome === "no-result")) return undefined;
  return `Its package failed outside any test, as in TestMain or an init function.\n${output}`.trim();
}
