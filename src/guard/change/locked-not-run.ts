// Locked tests of Python and Go that did not run. A runner of theirs may leave a test out without a word, so each that the
// text declares is looked for among the results.
import { posix } from "node:path";
import { leftSuitesOf } from "../../analyse/left-suites.ts";
import { SAMPLES } from "../../collect/suites/find-suites.ts";
import type { Part } from "../../model/evidence.ts";
import { groupBy } from "../../model/lists.ts";
import { isOfSuite } from "../../model/suites.ts";
import type { TestEvidence } from "../../model/test-evidence.ts";
import { RUNNERS } from "../../runners/index.ts";
import { type AnyRunner, runsJavaScript } from "../../runners/runner.ts";
import { isTestFile } from "../../source/kinds.ts";
import { python } from "../../source/languages/python.ts";
import { loadParser } from "../../source/tree-sitter.ts";
import { readGoTests } from "../softening/go.ts";
import type { Tree } from "../softening/modules.ts";
import { readPythonTests } from "../softening/python/read-tests.ts";
import type { Job } from "./job.ts";

interface Declared {
  name: string;
  /** Nothing in its own text lets it off. */
  mustRun: boolean;
}

const SKIP = /skip/i;
/** Go passes over the first, and builds the second for one platform. */
const GO_MAY_PASS_OVER =
  /(^|\/)[_.]|_(aix|android|darwin|\w+bsd|dragonfly|illumos|ios|js|linux|plan9|solaris|wasip1|windows|zos|386|amd64|arm(64)?|loong64|mips\w*|ppc64(le)?|riscv64|s390x|wasm)_test\.go$/;

function declaredInGo(path: string, head: Tree, isHeard: boolean): Declared[] {
  const hasConstraint = GO_MAY_PASS_OVER.test(path) || /^\/\/(go:build| \+build) /m.test(head.text(path) ?? "");
  if (!path.endsWith("_test.go") || (hasConstraint && !isHeard)) return [];
  return readGoTests(path, head).map(({ name, body }) => ({
    name,
    mustRun: !body.some(({ code }) => SKIP.test(code)),
  }));
}

async function declaredInPython(path: string, head: Tree): Promise<Declared[]> {
  const text = head.text(path) ?? "";
  const bases = new Map([...text.matchAll(/\bclass (\w+)\(([^)]*)/g)].map(([, name, list]) => [name, list]));
  // A mixin's tests run in the classes that take it, which may be in other files.
  const isCollected = (title: string): boolean =>
    !/\bABC/.test(bases.get(title) ?? "") && (title.startsWith("Test") || /TestCase\b/.test(bases.get(title) ?? ""));
  return (readPythonTests(path, head, await loadParser(python)) ?? []).map(({ name, off }) => ({
    name,
    mustRun: (!off || off.why === "expected to fail") && name.split(" > ").slice(0, -1).every(isCollected),
  }));
}

const lastTitle = (name: string): string => name.split(" > ").at(-1) as string;

function lacksSome(declared: Declared[], results: TestEvidence[], text: string): boolean {
  const ran = results.filter(({ outcome }) => outcome !== "skipped");
  if (ran.length < results.length && !SKIP.test(text) && declared.every(({ mustRun }) => mustRun)) return true;
  const heard = new Set(ran.filter(({ subtest }) => !subtest).map(({ name }) => name.replace(/\[.*/s, "")));
  // As in a class that inherits it, or with a number that a library adds.
  const renamed = [...heard].filter((name) => !declared.some((each) => each.name === name)).map(lastTitle);
  return declared.some(
    ({ name, mustRun }) => mustRun && !heard.has(name) && !renamed.some((each) => each.startsWith(lastTitle(name))),
  );
}

/** Undefined for JavaScript, and for a language that has no runner here. */
export function runnerOfLanguage(path: string): string | undefined {
  const runners: readonly AnyRunner[] = RUNNERS;
  return runners.find((each) => !runsJavaScript(each) && each.language.extensions.includes(posix.extname(path)))?.name;
}

/** The files among `locked` with such tests. A suite that was left out owes none: the report names it. */
export async function lockedNotRun(
  locked: readonly string[],
  { head, config, runner = config.runner }: Pick<Job, "head" | "config" | "runner">,
  parts: readonly Part[],
): Promise<string[]> {
  if (runner === undefined && (config.each ?? config.command) !== undefined) return [];
  const isWanted = (name: string | undefined): boolean => name !== undefined && name === (runner ?? name);
  const left = leftSuitesOf(parts);
  const results = groupBy(
    parts.flatMap(({ tests }) => tests),
    ({ file }) => file,
  );
  // A file that could not load is reported as that, and another tool's results have names of their own.
  const toldOf = new Set(
    parts
      .flatMap(({ origin, tests, faults }) => [...faults, ...(origin === "input" ? tests : [])])
      .map(({ file }) => file),
  );
  const found: string[] = [];
  for (const path of locked.filter((each) => isWanted(runnerOfLanguage(each)))) {
    const own = results.get(path);
    if (!isTestFile(path, config.conventions) || path.endsWith("conftest.py") || toldOf.has(path)) continue;
    if (!own && (SAMPLES.test(path) || left.some((suite) => isOfSuite(path, suite)))) continue;
    const declared = path.endsWith(".go") ? declaredInGo(path, head, Boolean(own)) : await declaredInPython(path, head);
    if (lacksSome(declared, own ?? [], head.text(path) ?? "")) found.push(path);
  }
  return found;
}
