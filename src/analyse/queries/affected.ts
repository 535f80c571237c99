// Which test files a change can affect, by what they did in the last run. When unsure, it takes more.
import { combine } from "../../model/combine.ts";
import type { Rules } from "../../model/config.ts";
import type { Evidence } from "../../model/evidence.ts";
import type { FileEvidence } from "../../model/file-evidence.ts";
import { hashText } from "../../model/hash.ts";
import { JUDGMENTS_FILE } from "../../model/judgments.ts";
import { withoutExtension } from "../../ownership/owner-path.ts";
import { contextOf } from "../context.ts";
import { type Reach, reachOf } from "./reach.ts";

export interface Affected {
  /** Paths from the root, sorted. */
  files: string[] | "all";
  /** Why it took more than the changed functions reach. */
  reasons: string[];
}

/** Prose and a repository's housekeeping. Any other file may be read by a test. */
const INERT =
  /^(docs\/.*|[^/]*)\.(md|rst)$|(^|\/)(README|CHANGELOG|LICEN[CS]E|CODEOWNERS)(\.(md|txt))?$|^\.(github|vscode|idea)\//;
/** What a run leaves behind, in a project that has not told git to ignore it. */
const BY_PRODUCT = /(^|\/)(node_modules|__pycache__|reports\/proofline)(\/|$)/;
const SNAPSHOT = /(^|\/)__snapshots__\/([^/]+)\.snap$/;
const RUNNER_CONFIG = /(^|\/)((vitest|vite|jest|babel)\.[^/]+|package\.json|deno\.jsonc?)$/;

/** The project as it is now, and as it was. */
export interface WorkingTree {
  /** Every file that it holds. */
  paths: readonly string[];
  /** The paths that differ from the base. */
  changed: ReadonlySet<string>;
  changedSince(commit: string): string[];
  text(path: string): string | undefined;
  textAtBase(path: string): string | undefined;
  /** Undefined where anything but functions' bodies differs. */
  changedFunctions(path: string, before: string, after: string): string[] | undefined;
  /** By its name alone. The last run's own list is surer, but lacks those that are new. */
  looksLikeTest(path: string): boolean;
  isInTestFolder(path: string): boolean;
}

/** The test files that a changed source file reaches. Both the base and the version that last ran count as "before". */
function reachedBy(tree: WorkingTree, evidence: Evidence, reach: Reach, file: FileEvidence, index: number): string[] {
  const now = tree.text(file.path);
  const ran = now !== undefined && hashText(now) === file.hash ? now : evidence.sources[file.hash ?? ""];
  const versions = tree.changed.has(file.path) ? [ran, tree.textAtBase(file.path)] : [ran];
  const names = versions.map((before) =>
    before === undefined || now === undefined ? undefined : tree.changedFunctions(file.path, before, now),
  );
  const inBodies = names.every((each) => each !== undefined) ? reach.ofFunctions(index, names.flat()) : undefined;
  return inBodies ?? reach.ofFile(index);
}

/** What changed since the evidence was collected is a change too, or its paths through the code would be out of date. */
function changedSinceRun(
  tree: WorkingTree,
  { parts }: Evidence,
  known: { path: string; hash: string | null }[],
): string[] {
  const stale = known.filter(({ path, hash }) => hash !== null && hash !== hashText(tree.text(path) ?? "\0"));
  const commits = new Set(parts.flatMap(({ commit }) => (commit && /^[0-9a-f]+$/.test(commit) ? commit : [])));
  const hashed = new Set(known.map(({ path }) => path));
  return [
    ...stale.map(({ path }) => path),
    ...[...commits].flatMap(tree.changedSince).filter((path) => !hashed.has(path)),
  ];
}

export function everything(why: string): Affected {
  return { files: "all", reasons: [`Taking every test file, as ${why}.`] };
}

export function affectedBy(tree: WorkingTree, evidence: Evidence, rules: Rules): Affected {
  const context = contextOf(combine(evidence), { rules });
  const { facts, testFiles } = context;
  if (!facts.tests.some(({ touches }) => touches)) return everything("the last run has no per-test facts");

  const reach = reachOf(context);
  const sources = new Map(facts.files.map(({ path }, index) => [path, index]));
  const configs = tree.paths.filter((path) => RUNNER_CONFIG.test(path)).map((path) => tree.text(path) ?? "");
  // A filter may have kept some test files from the last run altogether.
  const unsure = [...reach.unsure, ...tree.paths.filter((path) => !testFiles.has(path) && tree.looksLikeTest(path))];
  const picked = new Set<string>();
  const reasons = new Set<string>();

  for (const path of new Set([
    ...tree.changed,
    ...changedSinceRun(tree, evidence, [...facts.files, ...facts.testFiles]),
  ])) {
    if (BY_PRODUCT.test(path) || path === JUDGMENTS_FILE) continue;
    const index = sources.get(path);
    const test = path.replace(SNAPSHOT, "$1$2");
    if (testFiles.has(test) || tree.looksLikeTest(test)) {
      picked.add(test);
    } else if (index !== undefined) {
      const file = facts.files[index] as FileEvidence;
      if (tree.changed.has(path) && tree.textAtBase(path) === undefined) return everything(`${path} is new`);
      // A global setup or a plugin runs for every test, and is loaded by none.
      const named = (text: string): boolean =>
        text.includes(`/${withoutExtension(path).split("/").at(-1)}`) || text.includes(path);
      if (!file.listed && configs.some(named)) return everything(`a config names ${path}`);
      for (const each of [...reachedBy(tree, evidence, reach, file, index), ...unsure]) picked.add(each);
      if (unsure.length > 0) reasons.add("Test files that the last run did not see whole are included.");
    } else if (!INERT.test(path) || tree.isInTestFolder(path)) {
      return everything(`${path} changed, and the last run does not show which tests use it`);
    }
  }
  return { files: [...picked].filter((path) => tree.text(path) !== undefined).sort(), reasons: [...reasons] };
}
