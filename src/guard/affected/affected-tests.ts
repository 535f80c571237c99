// Reads the checkout and the last evidence for the `affected` query.

import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { WorkingTree } from "../../analyse/queries/affected/selector.ts";
import type { History } from "../../analyse/queries/affected/since-run.ts";
import { type Affected, affectedBy, type Choosing, everything } from "../../analyse/queries/affected.ts";
import { decodeEvidence } from "../../formats/evidence-file.ts";
import type { Config } from "../../model/config.ts";
import { messageOf } from "../../model/errors.ts";
import type { Evidence } from "../../model/evidence.ts";
import { hasTestMark } from "../../ownership/file-level.ts";
import { ownerOf } from "../../ownership/owner-path.ts";
import { listFiles } from "../../source/find.ts";
import { isTestPath } from "../../source/kinds.ts";
import { changedFiles, fileAt, mergeBase } from "../../system/git.ts";
import { relativePath } from "../../system/paths.ts";
import { listChangedSince, stampFile } from "../../system/uncommitted.ts";
import { changedFunctions } from "./changed-functions.ts";

const CODE = /\.([cm]?[jt]sx?|py|lua|go|rb|php|java|kt)$/;

export function readHistory(root: string): History {
  return {
    changedSince: (commit) => listChangedSince(root, commit),
    stamp: (path) => stampFile(root, path),
    text(path) {
      try {
        return readFileSync(join(root, path), "utf8");
      } catch {
        return undefined;
      }
    },
  };
}

function readWorkingTree(root: string, ref: string, { conventions }: Config, out: string): WorkingTree {
  const base = mergeBase(root, ref);
  const outputs = `${relativePath(root, out)}/`;
  return {
    paths: listFiles(root),
    changed: new Set(changedFiles(root, ref)),
    isOutput: (path) => path.startsWith(outputs),
    ...readHistory(root),
    textAtBase: (path) => fileAt(root, base, path),
    changedFunctions,
    looksLikeTest: (path) =>
      CODE.test(path) &&
      (ownerOf(path, conventions) !== undefined || (hasTestMark(path) && isTestPath(path, conventions))),
    isInTestFolder: (path) => isTestPath(path, conventions),
  };
}

/** Under `--watch`, each save asks for the same file. */
let lastRead: { bytes: Buffer; evidence: Evidence } | undefined;

export interface Selection extends Omit<Affected, "files"> {
  /** Paths from the root, sorted. */
  files: string[];
  /** The whole suite must run. `files` is then every test file that is known. */
  all: boolean;
}

/** The test files that the diff since `ref` can affect, by the evidence file of an earlier run. */
export function findAffectedTests(
  root: string,
  ref: string,
  config: Config,
  evidenceFile: string,
  choosing?: Choosing,
): Selection {
  const tree = readWorkingTree(root, ref, config, dirname(evidenceFile));
  let evidence: Evidence | undefined;
  let why = `${dirname(evidenceFile)} holds no evidence of an earlier run`;
  try {
    const bytes = readFileSync(evidenceFile);
    if (!lastRead?.bytes.equals(bytes)) lastRead = { bytes, evidence: decodeEvidence(bytes, evidenceFile) };
    evidence = lastRead.evidence;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") why = messageOf(error).replace(/\.$/, "");
  }
  const { files, reasons, passOver } = evidence ? affectedBy(tree, evidence, config, choosing) : everything(why);
  if (files !== "all") return { files, all: false, reasons, ...(passOver && { passOver }) };
  // The runner's own list knows test files that their names do not give away, such as `test/cart.js`.
  const known = new Set(evidence?.parts.flatMap(({ testFiles }) => testFiles.map(({ path }) => path)));
  return { files: tree.paths.filter((path) => known.has(path) || tree.looksLikeTest(path)), all: true, reasons };
}
