// The service's own bare copy of a repository. It is a cache: each instance has one, and any may be deleted.
// No file of the repository is ever checked out on the service.

import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { parseConfig } from "../../../config/parse.ts";
import { CONFIG_FILE, configSchema } from "../../../model/config.ts";
import { UsageError } from "../../../model/errors.ts";
import type { Conventions } from "../../../ownership/owner-path.ts";
import { GitError, gitLine, gitOutput, gitRemote, gitSucceeds, hasCommit, initBare } from "../../../system/git/bare.ts";
import { decodeText } from "../../../system/text.ts";
import { Problem } from "../../http/problem.ts";
import { hashSecret } from "../../secrets.ts";
import type { Settings } from "../../settings.ts";
import { inRepository, type Repository } from "./repository.ts";

export interface Mirror extends Pick<Repository, "url" | "folder"> {
  /** Where the bare copy is. */
  store: string;
}

export interface TreeEntry {
  mode: string;
  id: string;
  /** From the project's folder. */
  path: string;
}

/** In the data folder. */
export const MIRRORS = "mirrors";

export function mirrorOf(
  { data }: Pick<Settings, "data">,
  { url, folder }: Pick<Repository, "url" | "folder">,
): Mirror {
  return { url, folder, store: join(data, MIRRORS, `${hashSecret(url).slice(0, 24)}.git`) };
}

/** How long a remote may take while a person waits for the page. */
export const ANSWER_SECONDS = 20;

const turns = new Map<string, Promise<unknown>>();

/** Two fetches into one ref would fail on its lock. */
function inTurn<Result>(store: string, work: () => Promise<Result>): Promise<Result> {
  const result = (turns.get(store) ?? Promise.resolve()).then(work, work);
  turns.set(store, result);
  return result;
}

async function create({ store, url }: Mirror, ref: string): Promise<void> {
  // Only the remote can say which hash function it uses.
  const sha = /^([0-9a-f]{40,64})\t/m.exec(await gitRemote(store, ["ls-remote", "--", url, ref]))?.[1];
  if (!sha) throw new GitError(`couldn't find remote ref ${ref}`);
  mkdirSync(store, { recursive: true, mode: 0o700 });
  await initBare(store, sha);
}

/** Gives the commit that the branch is at now. */
export function fetchBranch(mirror: Mirror, branch: string, seconds?: number): Promise<string> {
  const { store, url } = mirror;
  // By a digest, as a deleted `release` would otherwise stand in the way of a later `release/2`.
  const theirs = `refs/heads/${branch}`;
  const ours = `refs/branches/${hashSecret(branch).slice(0, 24)}`;
  return inTurn(store, async () => {
    if (!existsSync(join(store, "HEAD"))) await create(mirror, theirs);
    await gitRemote(
      store,
      ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--", url, `+${theirs}:${ours}`],
      seconds,
    );
    return gitLine(store, ["rev-parse", "--verify", ours]);
  });
}

/** Those of the branches that the remote lacks. It fetches nothing, and throws a GitError where it gets no answer. */
async function findMissingBranches({ store, url }: Mirror, branches: string[]): Promise<string[]> {
  const refs = branches.map((branch) => `refs/heads/${branch}`);
  const listed = await gitRemote(store, ["ls-remote", "--", url, "HEAD", ...refs], ANSWER_SECONDS);
  const present = listed.split(/\s+/);
  return branches.filter((branch) => !present.includes(`refs/heads/${branch}`));
}

/** Undefined where the remote answers, and has all the branches. */
export async function tryRemote(mirror: Mirror, branches: string[]): Promise<string | undefined> {
  try {
    const missing = await findMissingBranches(mirror, branches);
    return missing.length > 0 ? `The repository has no branch ${missing.join(", ")}.` : undefined;
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    return `The service cannot open ${mirror.url}. Check the address, and the service's access to it. Git said: ${error.message}`;
  }
}

/** Undefined where each branch has the project's folder. Only a fetch can tell. */
export async function tryFolder(mirror: Mirror, branches: string[]): Promise<string | undefined> {
  const lacking: string[] = [];
  for (const branch of mirror.folder ? branches : []) {
    try {
      const entries = await entriesAt(mirror, await fetchBranch(mirror, branch, ANSWER_SECONDS), [""]);
      // A submodule is listed as itself, and its files are never fetched.
      if (!entries.some(({ path }) => path)) lacking.push(branch);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      return `The service could not look for the folder ${mirror.folder}. ${whyNotFetched(branch, error)}`;
    }
  }
  if (lacking.length === 0) return undefined;
  return `The repository has no folder ${mirror.folder} on ${lacking.join(", ")}. Give its path from the repository's top.`;
}

export function whyNotFetched(branch: string, { message }: GitError): string {
  if (/couldn't find remote ref/.test(message))
    return `The repository has no branch ${branch}. Push it, or name another.`;
  return `Branch ${branch} could not be fetched: ${message} Check the repository's url and the service's access to it.`;
}

/** For a request: a fault of the remote becomes its answer. */
export async function requireBranch(mirror: Mirror, branch: string): Promise<string> {
  try {
    return await fetchBranch(mirror, branch);
  } catch (error) {
    throw error instanceof GitError ? new Problem(422, whyNotFetched(branch, error)) : error;
  }
}

/** Another instance may have been the one that fetched it. */
export async function ensureCommit(mirror: Mirror, { branch, sha }: { branch: string; sha: string }): Promise<void> {
  if (await hasCommit(mirror.store, sha)) return;
  await requireBranch(mirror, branch);
  if (await hasCommit(mirror.store, sha)) return;
  throw new Problem(422, `Commit ${sha} is no longer on branch ${branch}. Use the branch's newest commit.`);
}

export function isAncestor({ store }: Mirror, sha: string, tip: string): Promise<boolean> {
  return gitSucceeds(store, ["merge-base", "--is-ancestor", sha, tip]);
}

/** Those of the paths that exist. A path that ends in `/` gives what its folder holds, and "" the project's folder. */
export async function entriesAt(mirror: Mirror, sha: string, paths: string[]): Promise<TreeEntry[]> {
  const named = paths.map((path) => inRepository(mirror, path)).filter(Boolean);
  const output = await gitOutput(mirror.store, ["ls-tree", "-z", sha, "--", ...named]);
  return output
    .toString()
    .split("\0")
    .flatMap((line) => {
      const [, mode, id, path] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(line) ?? [];
      return mode && id && path ? { mode, id, path: path.slice(inRepository(mirror, "").length) } : [];
    });
}

export function isPlainFile({ mode }: TreeEntry): boolean {
  return mode.startsWith("100");
}

export function readBlob({ store }: Mirror, id: string): Promise<Buffer> {
  return gitOutput(store, ["cat-file", "blob", id]);
}

/** Git packs a gigabyte of blank lines into a megabyte, and these texts are handled where requests are answered. */
const MOST_BYTES = 2 * 1024 * 1024;
const MOST_LINES = 100_000;

export async function isTooLarge({ store }: Mirror, id: string): Promise<boolean> {
  return Number(await gitLine(store, ["cat-file", "-s", id])) > MOST_BYTES;
}

/** Undefined where it is too large. */
export async function readText(mirror: Mirror, id: string): Promise<string | undefined> {
  if (await isTooLarge(mirror, id)) return undefined;
  const text = decodeText(await readBlob(mirror, id));
  return text.split("\n", MOST_LINES + 1).length > MOST_LINES ? undefined : text;
}

/** From the commit's own config, so a submitter has no say in what the test folder is. */
export async function conventionsAt(mirror: Mirror, sha: string): Promise<Conventions> {
  const [entry] = await entriesAt(mirror, sha, [CONFIG_FILE]);
  if (!entry || !isPlainFile(entry)) return configSchema.parse({}).conventions;
  const text = await readText(mirror, entry.id);
  if (text === undefined) throw new Problem(422, `${CONFIG_FILE} of commit ${sha} is too large to read. Shorten it.`);
  try {
    return parseConfig(text, `${CONFIG_FILE} of commit ${sha}`).conventions;
  } catch (error) {
    throw error instanceof UsageError ? new Problem(422, error.message) : error;
  }
}

/** One commit without its history, and without what the receiver has from the commit `have`. */
export async function packCommit({ store }: Mirror, sha: string, have?: string): Promise<Buffer> {
  const known = have && have !== sha && (await hasCommit(store, have)) ? [have] : [];
  const lines = [...[sha, ...known].map((each) => `--shallow ${each}`), sha, ...known.map((each) => `^${each}`)];
  const args = ["pack-objects", "--quiet", "--revs", "--thin", "--shallow", "--stdout"];
  return gitOutput(store, args, { input: `${lines.join("\n")}\n` });
}
