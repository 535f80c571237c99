// Commits come from the service, so a worker needs no key to any repository.
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gitOutput, initBare } from "../../../system/git/bare.ts";

/** Each commit adds a pack. Past this, the store starts anew. */
const MOST_COMMITS = 200;

/** `download` gives a pack of the commit, less what the commit `have` holds. */
export async function ensureSource(
  store: string,
  sha: string,
  download: (have: string | undefined) => Promise<Uint8Array>,
): Promise<void> {
  // Git's list of the commits that are here without their parents, which is all of them.
  const shallow = join(store, "shallow");
  let held = existsSync(shallow) ? readFileSync(shallow, "utf8").split("\n").filter(Boolean) : [];
  if (held.includes(sha)) return;
  if (held.length === 0 || held.length >= MOST_COMMITS) {
    held = [];
    rmSync(store, { recursive: true, force: true });
    mkdirSync(store, { recursive: true });
    await initBare(store, sha);
  }
  await gitOutput(store, ["index-pack", "--stdin", "--fix-thin"], { input: await download(held.at(-1)) });
  appendFileSync(shallow, `${sha}\n`);
}
