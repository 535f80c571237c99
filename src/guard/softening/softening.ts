import { distinct } from "../../model/lists.ts";
import type { Report } from "../../model/report.ts";
import { ParseError } from "../../source/javascript/parse.ts";
import { isJavaScript, isTestFile, isTestPath } from "../../source/kinds.ts";
import { python } from "../../source/languages/python.ts";
import { loadParser } from "../../source/tree-sitter.ts";
import { NOTHING, type Sides, type Softening } from "./change.ts";
import { compareTests } from "./compare-tests.ts";
import { compareFacts } from "./facts.ts";
import { compareGoTests } from "./go.ts";
import type { Tree } from "./modules.ts";
import { pairTests } from "./pair-tests.ts";
import { readPythonTests } from "./python/read-tests.ts";
import { comparePytestSettings, configuresPytest } from "./python/settings.ts";
import { readTests, type Test } from "./read-tests.ts";
import { compareRunnerConfigs, compareWaivers } from "./settings.ts";
import { compareSnapshots, isSnapshotPath } from "./snapshots.ts";

/** Undefined for a file that cannot be parsed. The run reports that, and its tests must not read as removed. */
export function testsIn(path: string, tree: Tree): Test[] | undefined {
  try {
    return isJavaScript(path) && tree.text(path) !== undefined ? readTests(path, tree) : [];
  } catch (error) {
    if (error instanceof ParseError || error instanceof RangeError) return undefined;
    throw error;
  }
}

/** A helper, a fixture or a set-up file, which can change a test whose own text stays the same. */
export function isSupport(path: string, { before, after, conventions }: Sides): boolean {
  if (configuresPytest(path)) return true;
  if (isTestFile(path, conventions) || isSnapshotPath(path) || before.text(path) === undefined) return false;
  return isTestPath(path, conventions) || (/\.(json|[cm]?[jt]sx?)$/.test(path) && !after.isSource(path));
}

export async function withParsers(sides: Sides): Promise<Sides> {
  return sides.changed.some((path) => path.endsWith(".py"))
    ? { ...sides, pythonParser: await loadParser(python) }
    : sides;
}

/** All that the tests at `after` ask less than those at `before`. With both reports, facts are compared too. */
export function findSoftening(sides: Sides, reports?: { before: Report; after: Report }): Softening[] {
  const { before, after, changed, conventions, pythonParser } = sides;
  const holdsHelpers = (path: string): boolean => isSupport(path, sides) || /\bexpect\(/.test(before.text(path) ?? "");
  const widely = changed.some(
    (path) => path.endsWith("conftest.py") || (!isTestFile(path, conventions) && holdsHelpers(path)),
  );
  const files = [...new Set(widely ? [...before.paths, ...changed] : changed)].filter((path) =>
    isTestPath(path, conventions),
  );
  const testsAt = (path: string, tree: Tree): Test[] | undefined =>
    pythonParser && path.endsWith(".py") && isTestFile(path, conventions)
      ? readPythonTests(path, tree, pythonParser)
      : testsIn(path, tree);
  const read = files.map((path) => [testsAt(path, before), testsAt(path, after)]).filter(([was, is]) => was && is);
  const old = read.flatMap(([was]) => was ?? []);
  const now = read.flatMap(([, is]) => is ?? []);
  const pairs = pairTests(old, now);

  const codeChanged = changed.some((path) => before.isSource(path) || after.isSource(path));
  const failed = new Set(reports?.before.tests.filter(({ outcome }) => outcome === "failed").map(({ file }) => file));
  const snapshots = changed.filter((path) => isSnapshotPath(path) && (codeChanged || failed.size > 0));
  const added = new Set(
    changed.filter((path) => before.text(path) === undefined).map((path) => path.split("/").at(-1)),
  );
  // Other languages are not parsed, so only a whole file's going can be seen.
  const removedFiles = files
    .filter(
      (path) => !isJavaScript(path) && /\.(lua|py|rb|php|java|kt|cs|rs)$/.test(path) && isTestFile(path, conventions),
    )
    .filter((path) => !old.some(({ file }) => file === path) && !path.endsWith("conftest.py"))
    .filter((path) => after.text(path) === undefined && !added.has(path.split("/").at(-1)))
    .filter((path) => !changed.some((other) => after.text(other) === before.text(path)));

  const bySyntax = [
    ...compareTests(old, now, pairs, (test) =>
      codeChanged ? "along with the code" : failed.has(test.file) ? "where the test failed" : undefined,
    ),
    ...compareSnapshots(snapshots, { tree: before, tests: old }, { tree: after, tests: now }),
    ...removedFiles.map((file) => ({ file, what: "The test file was removed", before: file, after: NOTHING })),
    ...compareGoTests(sides),
    ...compareRunnerConfigs(changed, before, after),
    ...comparePytestSettings(changed, before, after),
    ...compareWaivers(changed, before, after),
  ];
  return distinct([...bySyntax, ...(reports ? compareFacts(sides, reports, pairs, bySyntax) : [])]);
}
