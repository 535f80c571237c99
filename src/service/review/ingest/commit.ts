// Makes a commit from git's objects alone. With no working tree, no hook, filter or link of the repository can act.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { GitError, gitLine, gitOutput } from "../../../system/git/bare.ts";
import { entriesAt, isPlainFile, isTooLarge, type Mirror, readBlob } from "../repository/mirror.ts";
import { inRepository } from "../repository/repository.ts";

export interface Change {
  path: string;
  content: string;
  /** The id of the file that the content was written in place of. */
  base: string | null;
  message: string;
  /** A line of the message that only this candidate's commits have. */
  trailer: string;
}

/** Git's own variables, set for the service, replace these. */
const IDENTITY = ["-c", "user.name=Proofline", "-c", "user.email=proofline@localhost"];

const CONFLICT = "Conflict:";

/** Of a landing's cause. */
export function isConflict(cause: string | null): boolean {
  return cause?.startsWith(CONFLICT) ?? false;
}

function conflict(cause: string): GitError {
  return new GitError(`${CONFLICT} ${cause} Move it onto this branch, or discard it.`);
}

function storeBlob({ store }: Mirror, input: string | Buffer): Promise<string> {
  return gitLine(store, ["hash-object", "-w", "--stdin"], { input });
}

/** The branch changed the file too. Changes to different lines are both kept, as a cherry-pick would. */
async function merged(mirror: Mirror, scratch: string, path: string, ids: string[]): Promise<string> {
  const files = ids.map((_, at) => join(scratch, String(at)));
  for (const [at, id] of ids.entries()) {
    if (await isTooLarge(mirror, id)) throw conflict(`the branch has changed ${path}, which is too large to merge.`);
    await writeFile(files[at] as string, await readBlob(mirror, id));
  }
  try {
    return await storeBlob(mirror, await gitOutput(mirror.store, ["merge-file", "--stdout", "--quiet", ...files]));
  } catch (error) {
    throw error instanceof GitError ? conflict(`the branch has changed the same lines of ${path}.`) : error;
  }
}

/** The file as this candidate added it to the branch, before a reviewer's edit. */
async function findOwnFile(mirror: Mirror, tip: string, { path, trailer }: Change): Promise<string | undefined> {
  const search = ["log", "-1", "--format=%H", "--diff-filter=A", "--fixed-strings", `--grep=${trailer}`];
  const sha = await gitLine(mirror.store, [...search, tip, "--", inRepository(mirror, path)]);
  return sha ? (await entriesAt(mirror, sha, [path]))[0]?.id : undefined;
}

/** A child of `tip` with the change. Undefined where it would change nothing. Throws a GitError on a conflict. */
export async function commitChange(mirror: Mirror, tip: string, change: Change): Promise<string | undefined> {
  const { path, content, message } = change;
  const folders = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
  const entries = await entriesAt(mirror, tip, [...folders, path]);
  const obstacle = entries.find((entry) =>
    entry.path === path ? !isPlainFile(entry) : folders.includes(entry.path) && entry.mode !== "040000",
  );
  if (obstacle) throw conflict(`${obstacle.path} is in the way on the branch, as a link, file, folder or submodule.`);
  const theirs = entries.find((entry) => entry.path === path);
  let blob = await storeBlob(mirror, content);
  if (theirs?.id === blob) return undefined;
  const base = (theirs && theirs.id !== change.base && (await findOwnFile(mirror, tip, change))) || change.base;
  if (!theirs && base) throw conflict(`it changes ${path}, which the branch does not have.`);
  if (theirs && !base) throw conflict(`the branch already has another ${path}.`);

  const scratch = await mkdtemp(join(tmpdir(), "proofline-ingest-"));
  try {
    if (theirs && base && theirs.id !== base) blob = await merged(mirror, scratch, path, [theirs.id, base, blob]);
    if (theirs?.id === blob) return undefined;
    const { store } = mirror;
    const env = { GIT_INDEX_FILE: join(scratch, "index") };
    await gitOutput(store, ["read-tree", tip], { env });
    const entry = `${theirs?.mode ?? "100644"},${blob},${inRepository(mirror, path)}`;
    await gitOutput(store, ["update-index", "--add", "--cacheinfo", entry], { env });
    const tree = await gitLine(store, ["write-tree"], { env });
    return await gitLine(store, [...IDENTITY, "commit-tree", "-p", tip, tree], { input: message });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
