import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { contextOf } from "../analyse/context.ts";
import { combine } from "../model/combine.ts";
import type { Config } from "../model/config.ts";
import { messageOf } from "../model/errors.ts";
import type { Evidence } from "../model/evidence.ts";
import type { FileEvidence } from "../model/file-evidence.ts";
import { hashText } from "../model/hash.ts";
import { JUDGMENTS_FILE } from "../model/judgments.ts";
import { hasTestMark } from "../ownership/file-level.ts";
import { ownerOf, withoutExtension } from "../ownership/owner-path.ts";
import { listFiles } from "../source/find.ts";
import { isTestPath } from "../source/kinds.ts";
import { changedFiles, fileAt, mergeBase, tryGit } from "../system/git.ts";
import { relativePath } from "../system/paths.ts";
import { changedFunctions } from "./affected/changed-functions.ts";
import { type Reach, reachOf } from "./affected/reach.ts";
import { readEvidence, textNow } from "./last-evidence.ts";
import { fullestEvidencePath } from "./out-folder.ts";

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
const CODE = /\.([cm]?[jt]sx?|py|lua|go|rb|php|java|kt)$/;
const RUNNER_CONFIG = /(^|\/)((vitest|vite|jest|babel)\.[^/]+|package\.json|deno\.jsonc?)$/;

/** By its name alone. The last run's own list is surer, but lacks those that are new. */
export function looksLikeTest(path: string, { conventions }: Config): boolean {
  return (
    CODE.test(path) &&
    (ownerOf(path, conventions) !== undefined || (hasTestMark(path) && isTestPath(path, conventions)))
  );
}

interface Change {
  root: string;
  base: string;
  /** The paths that differ from the base. */
  inDiff: Set<string>;
  evidence: Evidence;
  reach: Reach;
}

/** The test files that a changed source file reaches. Both the base and the version that last ran count as "before". */
function reachedBy({ root, base, inDiff, evidence, reach }: Change, file: FileEvidence, index: number): string[] {
  const now = textNow(root, file.path);
  const ran = now !== undefined && hashText(now) === file.hash ? now : evidence.sources[file.hash ?? ""];
  const versions = inDiff.has(file.path) ? [ran, fileAt(root, base, file.path)] : [ran];
  const names = versions.map((before) =>
    before === undefined || now === undefined ? undefined : changedFunctions(file.path, before, now),
  );
  const inBodies = names.every((each) => each !== undefined) ? reach.ofFunctions(index, names.flat()) : undefined;
  return inBodies ?? reach.ofFile(index);
}

/** What changed since the evidence was collected is a change too, or its paths through the code would be out of date. */
function changedSince(
  root: string,
  evidence: Evidence,
  known: readonly { path: string; hash: string | null }[],
): string[] {
  const stale = known.filter(({ path, hash }) => hash !== null && hash !== hashText(textNow(root, path) ?? "\0"));
  const commits = [
    ...new Set(evidence.parts.flatMap(({ commit }) => (commit && /^[0-9a-f]+$/.test(commit) ? commit : []))),
  ];
  const diff = (commit: string): string =>
    tryGit(root, ["diff", "--relative", "--name-only", "-z", commit, "--"]) ?? "";
  const hashed = new Set(known.map(({ path }) => path));
  const others = commits.flatMap((commit) => diff(commit).split("\0")).filter((path) => path && !hashed.has(path));
  return [...stale.map(({ path }) => path), ...others];
}

function select(root: string, ref: string, config: Config, out: string, evidence: Evidence): Affected {
  const context = contextOf(combine(evidence), { rules: config });
  const { facts, testFiles } = context;
  if (!facts.tests.some(({ touches }) => touches)) return everything("the last run has no per-test facts");

  const change = {
    root,
    base: mergeBase(root, ref),
    inDiff: new Set(changedFiles(root, ref)),
    evidence,
    reach: reachOf(context),
  };
  const sources = new Map(facts.files.map(({ path }, index) => [path, index]));
  const present = listFiles(root);
  const configs = present.filter((path) => RUNNER_CONFIG.test(path)).map((path) => textNow(root, path) ?? "");
  const outputs = `${relativePath(root, out)}/`;
  // A filter may have kept some test files from the last run altogether.
  const unseen = present.filter((path) => !testFiles.has(path) && looksLikeTest(path, config));
  const unsure = [...change.reach.unsure, ...unseen];
  const picked = new Set<string>();
  const reasons = new Set<string>();

  for (const path of new Set([
    ...change.inDiff,
    ...changedSince(root, evidence, [...facts.files, ...facts.testFiles]),
  ])) {
    if (path.startsWith(outputs) || BY_PRODUCT.test(path) || path === JUDGMENTS_FILE) continue;
    const [index, test] = [sources.get(path), path.replace(SNAPSHOT, "$1$2")];
    if (testFiles.has(test) || looksLikeTest(test, config)) {
      picked.add(test);
    } else if (index !== undefined) {
      const file = facts.files[index] as FileEvidence;
      if (change.inDiff.has(path) && fileAt(root, change.base, path) === undefined) return everything(`${path} is new`);
      // A global setup or a plugin runs for every test, and is loaded by none.
      const named = (text: string): boolean =>
        text.includes(`/${posix.basename(withoutExtension(path))}`) || text.includes(path);
      if (!file.listed && configs.some(named)) return everything(`a config names ${path}`);
      for (const each of [...reachedBy(change, file, index), ...unsure]) picked.add(each);
      if (unsure.length > 0) reasons.add("Test files that the last run did not see whole are included.");
    } else if (!INERT.test(path) || isTestPath(path, config.conventions)) {
      return everything(`${path} changed, and the last run does not show which tests use it`);
    }
  }
  return { files: [...picked].filter((path) => existsSync(join(root, path))).sort(), reasons: [...reasons] };
}

function everything(why: string): Affected {
  return { files: "all", reasons: [`Taking every test file, as ${why}.`] };
}

/** The test files that the diff since `ref` can affect, by the last evidence in `out`. When unsure, it takes more. */
export function affectedTests(root: string, ref: string, config: Config, out: string): Affected {
  mergeBase(root, ref);
  const path = fullestEvidencePath(out);
  if (!path) return everything(`${out} holds no evidence of an earlier run`);
  let evidence: Evidence;
  try {
    evidence = readEvidence(path);
  } catch (error) {
    return everything(messageOf(error).replace(/\.$/, ""));
  }
  return select(root, ref, config, out, evidence);
}
