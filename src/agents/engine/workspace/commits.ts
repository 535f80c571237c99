// Between a workspace and the project's commits. The user's index, HEAD and working tree are never touched.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { git, spawnGit, tryGit } from "../../../system/git.ts";
import { relativePath } from "../../../system/paths.ts";
import { makeTemporaryFolder } from "../../../system/temporary.ts";

interface Changed {
  root: string;
  top: string;
  changes(): { path: string }[];
}

type Git = (args: string[], paths?: string[]) => string;

const SETTINGS = ["core.sparseCheckout=false", "core.splitIndex=false", "core.fsmonitor=false"];
const OUR_NAME = ["-c", "user.name=Proofline", "-c", "user.email=proofline@localhost"];
const asInput = (paths: string[]): string => paths.map((path) => `${path}\0`).join("");

/** Gives `use` a git that has the repository's objects, an index of `commit`, and `folder` as its working tree. */
function withIndex<Result>(
  top: string,
  commit: string,
  folder: string,
  use: (run: Git, place: string[]) => Result,
): Result {
  const scratch = makeTemporaryFolder("index");
  const place = [`--git-dir=${git(top, ["rev-parse", "--absolute-git-dir"])}`, `--work-tree=${folder}`];
  const settings = [...place, ...SETTINGS.flatMap((each) => ["-c", each])];
  const run: Git = (args, paths) =>
    git(folder, [...settings, ...args], { index: join(scratch, "index"), input: paths && asInput(paths) });
  try {
    run(["read-tree", commit]);
    return use(run, place);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Writes a commit's files to `folder`, and gives the paths of its submodules. */
export function exportCommit(
  top: string,
  commit: string,
  folder: string,
  leavesOut: (path: string) => boolean,
): string[] {
  return withIndex(top, commit, folder, (run) => {
    const entries = run(["ls-files", "--stage", "-z"]).split("\0").filter(Boolean);
    const pathOf = (entry: string): string => entry.slice(entry.indexOf("\t") + 1);
    run(
      ["checkout-index", "-z", "--stdin"],
      entries.map(pathOf).filter((path) => !leavesOut(path)),
    );
    return entries.filter((entry) => entry.startsWith("160000")).map(pathOf);
  });
}

/** A commit on no branch: `parent` with the workspace's changes, less what git ignores. It is `parent` if none is left. */
export function commitChanges(root: string, workspace: Changed, parent: string, message: string): string {
  const changed = workspace
    .changes()
    .map(({ path }) => relativePath(workspace.top, join(workspace.root, path)))
    .filter((path) => !/^\.\.\/|(^|\/)node_modules(\/|$)/.test(path));
  const tree = withIndex(root, parent, workspace.top, (run, place) => {
    const tracked = new Set(run(["ls-files", "-z"]).split("\0"));
    const input = asInput(changed.filter((path) => !tracked.has(path)).map((path) => `./${path}`));
    // It exits with 1 where nothing is ignored.
    const { stdout } = spawnGit(workspace.top, [...place, "check-ignore", "--no-index", "-z", "--stdin"], { input });
    const ignored = new Set(stdout.toString().split("\0"));
    const kept = changed.filter((path) => !ignored.has(`./${path}`));
    run(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], kept);
    return run(["write-tree"]);
  });
  if (tree === git(root, ["rev-parse", `${parent}^{tree}`])) return parent;
  const hasName = tryGit(root, ["var", "GIT_COMMITTER_IDENT"]) !== undefined;
  return git(root, [...(hasName ? [] : OUR_NAME), "commit-tree", "--no-gpg-sign", "-p", parent, tree], {
    input: `${message.replaceAll("\0", "")}\n`,
  });
}
