import { copyFileSync, existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { loadConfig } from "../../../../config/load.ts";
import { installFor } from "../../../../guard/checkout/dependencies.ts";
import { hashText } from "../../../../model/hash.ts";
import { git, objectFormatFor, treeAt } from "../../../../system/git.ts";
import { describeStop, watch } from "../../../../system/watchdog.ts";
import { installedTree, type Order } from "./order.ts";
import { findInstalls, MANIFESTS } from "./other-languages.ts";

/** The files that decide what an install gives. */
const DECIDES =
  /(^|\/)((package|deno|proofline\.config)\.jsonc?|[\w-]+[.-]lock(b|\.json|\.yaml)?|npm-shrinkwrap\.json|pnpm-workspace\.yaml|\.npmrc|\.yarnrc(\.yml)?|[^/]+\.patch)$/;

/** As `setup` may name any of them: `requirements-dev.txt`, `requirements/test.txt`. */
const REQUIREMENTS = /requirements[^/]*(\/[^/]+)?\.txt$/;
/** The shell's exit code for a program that it does not find. */
const NOT_FOUND = 127;

const decides = (path: string): boolean =>
  DECIDES.test(path) || REQUIREMENTS.test(path) || MANIFESTS.has(posix.basename(path));

/** A new repository each time, so nothing that an earlier install left in .git is obeyed. Ignored files stay. */
function checkOut(tree: string, store: string, sha: string): void {
  rmSync(join(tree, ".git"), { recursive: true, force: true });
  mkdirSync(tree, { recursive: true });
  git(tree, ["init", "--quiet", "--template=", objectFormatFor(sha)]);
  writeFileSync(join(tree, ".git/objects/info/alternates"), `${join(store, "objects")}\n`);
  copyFileSync(join(store, "shallow"), join(tree, ".git/shallow"));
  git(tree, ["checkout", "--quiet", "--force", "--detach", sha]);
}

/** Brings the project's cache to the commit. It installs only where a manifest or lockfile has changed. */
export async function install({ sha, folder, capSeconds }: Order, store: string, cache: string): Promise<void> {
  const tree = installedTree(cache);
  const stampFile = join(cache, "installed");
  checkOut(tree, store, sha);
  const stamp = hashText(
    JSON.stringify([folder, process.version, [...treeAt(tree, sha)].filter(([path]) => decides(path))]),
  );
  const unchanged = existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp;
  if (!unchanged) {
    rmSync(stampFile, { force: true });
    git(tree, ["clean", "--quiet", "-ffdx"]);
  }
  const root = join(tree, folder);
  if (!existsSync(root) || realpathSync.native(root) !== root) {
    throw new Error(`Commit ${sha} has no folder ${folder}, or it is a link. Check the repository's settings.`);
  }
  if (unchanged) return;

  const config = loadConfig(root);
  const own = config.setup ? { command: config.setup, cwd: root } : installFor(root, tree);
  const others = config.setup ? [] : await findInstalls(root, config);
  let isWhole = true;
  for (const wanted of own ? [own, ...others] : others) {
    const below = relative(root, wanted.cwd);
    const where = wanted !== own && below ? ` in ${below}` : "";
    console.log(`$ ${wanted.command}${where && `  #${where}`}`);
    const onOutput = (chunk: Buffer): void => void process.stdout.write(chunk);
    const { code, stop } = await watch(wanted.command, [], { cwd: wanted.cwd, shell: true, cap: capSeconds, onOutput })
      .done;
    const how = stop ? `was stopped (${describeStop(stop, { cap: capSeconds })})` : `failed (exit ${code})`;
    // A suite that was only found, and whose tools this worker lacks, is named in the report as not run.
    if (code === NOT_FOUND && wanted !== own) isWhole = false;
    else if (code !== 0 || stop)
      throw new Error(`\`${wanted.command}\` ${how}${where}. See the job's log, or set "setup" in the config.`);
  }
  if (isWhole) writeFileSync(stampFile, stamp);
}
