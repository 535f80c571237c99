import { copyFileSync, existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { capLeft } from "../../collect/ending.ts";
import type { Config } from "../../model/config.ts";
import type { Stop } from "../../model/words.ts";
import { git, objectFormatFor, treeAt, withoutGitLocation } from "../../system/git.ts";
import { foldersUpFrom } from "../../system/paths.ts";
import { makeTemporaryFolder } from "../../system/temporary.ts";
import { describeStop, type Limits, type WatchOptions, watch } from "../../system/watchdog.ts";
import { installFor, whyIncomplete, whyNotReusable } from "./dependencies.ts";
import { layOut } from "./layout.ts";
import { lendNodeModules } from "./node-modules.ts";
import { copyIgnored, replaceFiles } from "./working-files.ts";

export interface CheckoutOptions extends Limits, Pick<WatchOptions, "env" | "signal" | "diagnosticsFile"> {
  /** The project's folder in a working tree, which may lie below the repository's top. */
  root: string;
  commit: string;
  config: Pick<Config, "setup" | "build">;
  /** The working tree's installed packages are lent, whether or not they are what the commit asks for. */
  installed?: boolean;
  /** Files that git ignores are copied from the working tree: all, or only those that are no build's output. */
  ignored?: "all" | "inputs";
  /** These files, from the repository's top, are taken from the working tree in place of the commit's. */
  uncommitted?: readonly string[];
}

export interface Checkout {
  /** The project's folder in the checkout. */
  root: string;
  /** A sentence on how it got its dependencies. */
  dependencies: string;
  /** The set-up or the build did not succeed, so no test can be run here. */
  failure?: { message: string; stop: Stop | null };
}

export interface OpenCheckout extends Checkout {
  /** Runs the config's `build`, and gives its failure. */
  build(limits: Limits): Promise<Checkout["failure"]>;
  close(): void;
}

/** A repository of its own that borrows the objects. A worktree would share hooks and settings, and leave traces. */
function checkOut(top: string, commit: string, folder: string): void {
  const gitPath = (name: string): string => resolve(top, git(top, ["rev-parse", "--git-path", name]));
  mkdirSync(folder, { recursive: true });
  git(folder, ["init", "--quiet", "--template=", objectFormatFor(commit)]);
  writeFileSync(join(folder, ".git/objects/info/alternates"), `${gitPath("objects")}\n`);
  if (existsSync(gitPath("shallow"))) copyFileSync(gitPath("shallow"), join(folder, ".git/shallow"));
  const settings = ["core.hooksPath=.git/hooks", "core.autocrlf=false", `lfs.storage=${gitPath("lfs")}`];
  git(folder, [...settings.flatMap((each) => ["-c", each]), "checkout", "--quiet", "--detach", commit]);
  if (!existsSync(join(folder, ".gitmodules"))) return;
  for (const entry of git(folder, ["ls-files", "--stage", "-z"]).split("\0")) {
    const [, id, path] = /^160000 (\w+) \d\t(.*)$/s.exec(entry) ?? [];
    if (id && path && existsSync(join(top, path, ".git"))) checkOut(join(top, path), id, join(folder, path));
  }
}

async function runStep(command: string, cwd: string, options: CheckoutOptions): Promise<Checkout["failure"]> {
  const env = withoutGitLocation(options.env ?? process.env);
  const { code, stop, lastOutput } = await watch(command, [], { ...options, cwd, env, shell: true }).done;
  if (code === 0 && !stop) return undefined;
  const how = stop ? `was stopped (${describeStop(stop, options)})` : `failed (exit ${code})`;
  const output = lastOutput.trim().slice(-800) || "(none)";
  const message = `\`${command}\` ${how} in the clean checkout. Fix it, or set "setup" and "build" in the config. Its last output: ${output}`;
  return { message, stop };
}

async function prepare(options: CheckoutOptions, scratch: string): Promise<Checkout> {
  const { commit, config } = options;
  const top = realpathSync.native(git(options.root, ["rev-parse", "--show-toplevel"]));
  const { checkout, loansFor } = layOut(top, scratch);
  checkOut(top, commit, checkout);
  replaceFiles(top, options.uncommitted ?? [], checkout);
  if (options.ignored) copyIgnored(top, checkout, options.ignored === "all");
  const root = join(checkout, relative(top, realpathSync.native(options.root)));
  mkdirSync(root, { recursive: true });

  const manifests = [...treeAt(top, commit).keys()].filter((path) => /(^|\/)(package|deno)\.jsonc?$/.test(path));
  const toRoot = foldersUpFrom(root).flatMap((folder) =>
    folder.startsWith(checkout) ? relative(checkout, folder) : [],
  );
  const folders = [...new Set([...toRoot, ...manifests.map((path) => relative(".", dirname(path)))])];
  const { own, outer } = loansFor(folders);
  const obstacle = options.installed
    ? undefined
    : own.length + outer.length === 0
      ? "none are installed"
      : (whyNotReusable(top, checkout, folders) ?? whyIncomplete(top, checkout, toRoot));
  lendNodeModules(obstacle ? outer : [...own, ...outer], top, checkout);

  const install = config.setup ? { command: config.setup, cwd: root } : installFor(root, checkout);
  const needsInstall = obstacle !== undefined || (config.setup !== undefined && own.length === 0 && !options.installed);
  if (!needsInstall || !install) {
    const dependencies = obstacle ? "Nothing was installed for it." : "The installed dependencies were reused.";
    return { root, dependencies };
  }
  const dependencies = `Dependencies came from \`${install.command}\`, as ${obstacle ?? "none are installed"}.`;
  return { root, dependencies, failure: await runStep(install.command, install.cwd, options) };
}

/** The files of a commit, with its dependencies, in a folder of their own. It is not built yet. */
export async function openCheckout(options: CheckoutOptions): Promise<OpenCheckout> {
  const scratch = makeTemporaryFolder("checkout");
  const close = (): void => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  try {
    const checkout = await prepare(options, scratch);
    const { build } = options.config;
    return {
      ...checkout,
      build: async (limits) => (build ? runStep(build, checkout.root, { ...options, ...limits }) : undefined),
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}

/** Gives `use` the files of a commit and nothing else, ready for its tests, in a folder that is removed afterwards. */
export async function withCleanCheckout<Result>(
  options: CheckoutOptions,
  use: (checkout: Checkout) => Promise<Result>,
): Promise<Result> {
  const began = performance.now();
  const { build, close, ...checkout } = await openCheckout(options);
  try {
    const failure = checkout.failure ?? (await build({ cap: capLeft(options.cap, began) }));
    return await use({ ...checkout, ...(failure && { failure }) });
  } finally {
    close();
  }
}
