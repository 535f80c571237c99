// Splits a change in two: the tests with all that serves them, and the code that they test.
import { posix } from "node:path";
import { SupportSource } from "../../collect/instrument/test-code/support-source.ts";
import { CONFIG_FILE, type Config } from "../../model/config.ts";
import { JUDGMENTS_FILE } from "../../model/judgments.ts";
import { isSourcePath, isTestPath } from "../../source/kinds.ts";
import { LOCK_FILE } from "../lock/lock-file.ts";
import { isSnapshotPath } from "../softening/snapshots.ts";
import { type Commit, changedBetween } from "./commit-tree.ts";
import type { Base, Job } from "./job.ts";

export interface Split {
  before: Commit;
  after: Commit;
  changed: string[];
  /** Tests, fixtures, helpers, snapshots and the runners' configs. */
  tests: string[];
  /** Those of `tests` that set a runner up, and so bear on every test. */
  configs: string[];
  /** All else, but for prose. */
  code: string[];
  /** They hold settings of both kinds. Each is in `code`, and in `configs` too where its settings for tests differ. */
  manifests: string[];
  isTestSide(path: string): boolean;
}

const RUNNER_CONFIG =
  /(^|\/)((vitest|jest)\.[^/]+|\.mocharc(\.\w+)?|\.?pytest\.(ini|toml)|tox\.ini|conftest\.py|\.env\.test(\.local)?)$|(^|\/)__mocks__\//;
const VITE_CONFIG = /(^|\/)vite\.config\.\w+$/;
const TEST_FOLDER = /(^|\/)(specs?|e2e|fixtures?|mocks|acceptance)\//;
const PROSE =
  /^(docs\/.*|[^/]*)\.(md|rst)$|(^|\/)(README|CHANGELOG|CHANGES|HISTORY|LICEN[CS]E)[^/]*$|^\.(github|vscode|idea|changeset)\//i;
const MANIFEST = /(^|\/)((package|deno)\.json|pyproject\.toml|setup\.cfg)$/;
/** Only tests may name it, and yet it is what the users run. */
const COMMAND = /(^|\/)bin\/[^./]+$/;
const PYTEST_SECTION = /^\[tool[.:]pytest\b.*(\r?\n(?!\[[\w.:"-]+\]|\[\[).*)*/gm;
const FOR_TESTS = ["scripts", "tasks", "test", "jest", "mocha"];

function fieldsOf(text: string | undefined): Record<string, unknown> | undefined {
  try {
    return Object(JSON.parse(text ?? "")) as Record<string, unknown>;
  } catch {
    return undefined;
  }
}

function mixPytestSections(ofCode: string, ofTests: string): string | undefined {
  const sectionsOf = (text: string): string => text.match(PYTEST_SECTION)?.join("\n").trim() ?? "";
  if (sectionsOf(ofCode) === sectionsOf(ofTests)) return undefined;
  return `${ofCode.replace(PYTEST_SECTION, "")}\n${sectionsOf(ofTests)}\n`;
}

/** The code's manifest, with the other side's way of running tests. Undefined where that is the code's own. */
export function mixManifest(ofCode: string | undefined, ofTests: string | undefined): string | undefined {
  const code = fieldsOf(ofCode);
  const tests = fieldsOf(ofTests);
  if (ofCode !== undefined && !code) return mixPytestSections(ofCode, ofTests ?? "");
  const forTests = (fields: Record<string, unknown>): string =>
    JSON.stringify(
      FOR_TESTS.map((key) => {
        const isLines = key === "scripts" || key === "tasks";
        return isLines
          ? Object.entries(Object(fields[key])).filter(([name]) => /test|spec|unit/.test(name))
          : fields[key];
      }),
    );
  if (!code || !tests || forTests(code) === forTests(tests)) return undefined;
  const taken = Object.fromEntries(FOR_TESTS.map((key) => [key, tests[key]]));
  return JSON.stringify({ ...code, ...taken }, null, 2);
}

/** By its name, or for a script by the end of an import of it. */
export function mentions(text: string | undefined, path: string): boolean {
  const name = posix.basename(path);
  const stem = posix.basename(path.replace(/(\/(index|__init__))?\.([cm]?[jt]sx?|py)$/, ""));
  if (!text?.includes(stem)) return false;
  return text.includes(name) || ["'", '"', "`", ".js", " import", "\n"].some((end) => text.includes(stem + end));
}

export function isTestSideByPath(path: string, config: Config): boolean {
  if (isTestPath(path, config.conventions) || isSnapshotPath(path)) return true;
  return !isSourcePath(path, config) && (RUNNER_CONFIG.test(path) || TEST_FOLDER.test(path));
}

/** `folder` holds the new side's files. `testFiles` are those that a runner ran, whatever their names. */
export function splitChange(job: Job, { fork }: Base, folder: string, testFiles: readonly string[]): Split {
  const { head, config } = job;
  const changed = changedBetween(fork, head);
  const known = new Set(testFiles);
  const isSource = (path: string): boolean => fork.isSource(path) || head.isSource(path);
  const support = new SupportSource(folder, new Set(head.paths.filter(isSource)));
  const isConfig = (path: string): boolean =>
    RUNNER_CONFIG.test(path) ||
    (VITE_CONFIG.test(path) && [fork, head].some((side) => /\btest\s*:/.test(side.text(path) ?? "")));
  const isByPath = (path: string): boolean =>
    isTestSideByPath(path, config) || (!isSource(path) && (known.has(path) || isConfig(path)));

  /** A fixture or a set-up file may lie anywhere. Only tests and their configs name it. */
  function isNamedByTestsAlone(path: string): boolean {
    const side = head.ids.has(path) ? head : fork;
    const scripts = side.paths.filter(
      (each) => isSource(each) || (isByPath(each) && /\.([cm]?[jt]sx?|py|go)$/.test(each)),
    );
    side.bytes(scripts);
    const users = scripts.filter((each) => each !== path && mentions(side.text(each), path));
    return users.length > 0 && users.every(isByPath);
  }
  const isOurs = (path: string): boolean => [CONFIG_FILE, LOCK_FILE, JUDGMENTS_FILE].includes(path);
  const serves = (path: string): boolean =>
    isSource(path)
      ? support.isForTestsAlone(path)
      : !MANIFEST.test(path) &&
        !PROSE.test(path) &&
        !COMMAND.test(path) &&
        !/(^|\/)(src|lib|bin)\/.*\.\w*(?<!\.json|\.ya?ml|\.csv|\.txt)$/.test(path) &&
        isNamedByTestsAlone(path);
  const tests = new Set(changed.filter((path) => !isOurs(path) && (isByPath(path) || serves(path))));
  const manifests = changed.filter((path) => MANIFEST.test(path) && !tests.has(path));
  const reconfigured = manifests.filter((path) => mixManifest(fork.text(path), head.text(path)) !== undefined);
  return {
    before: fork,
    after: head,
    changed,
    tests: [...tests],
    configs: [...[...tests].filter(isConfig), ...reconfigured],
    code: changed.filter((path) => !tests.has(path) && !isOurs(path) && !PROSE.test(path)),
    manifests,
    isTestSide: (path) => tests.has(path) || isByPath(path),
  };
}
