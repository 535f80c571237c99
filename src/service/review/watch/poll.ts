import { GitError, gitLine } from "../../../system/git/bare.ts";
import type { Service } from "../../service.ts";
import { insertNewRows, selectRows, updateRows } from "../../store/rows.ts";
import { notify, pollUntil } from "../events.ts";
import { fetchBranch, isAncestor, type Mirror, mirrorOf, whyNotFetched } from "../repository/mirror.ts";
import { type Repository, repositoryOf } from "../repository/repository.ts";
import { type SideBySide, sideBySide } from "../repository/side-by-side.ts";

/** Of a larger push, the newest are run. */
const MOST_COMMITS = 10;

async function noteNewCommits({ db }: Service, mirror: Mirror, projectId: string, branch: string): Promise<void> {
  const seen = selectRows(db, "watchedCommits", { projectId, branch });
  const last = await seen.orderBy("position", "desc").limit(1).executeTakeFirst();
  const tip = await fetchBranch(mirror, branch);
  if (tip === last?.sha) return;
  // The first time, and after a forced push, only the newest commit is new.
  const since =
    last && (await isAncestor(mirror, last.sha, tip))
      ? [`--max-count=${MOST_COMMITS}`, `^${last.sha}`]
      : ["--max-count=1"];
  const listed = await gitLine(mirror.store, [
    "rev-list",
    "--first-parent",
    "--timestamp",
    "--reverse",
    ...since,
    tip,
    "--",
  ]);
  const rows = listed.split("\n").map((line, at) => {
    const [seconds, sha = ""] = line.split(" ");
    const position = (last?.position ?? 0) + at + 1;
    return { projectId, branch, position, sha, committedAt: Number(seconds) * 1000, published: 0 };
  });
  await insertNewRows(db, "watchedCommits", ...rows);
}

async function poll(service: Service, repository: Repository): Promise<void> {
  const { projectId, watchBranches } = repository;
  const faults: string[] = [];
  for (const branch of watchBranches) {
    await noteNewCommits(service, mirrorOf(service.settings, repository), projectId, branch).catch((error: unknown) => {
      if (!(error instanceof GitError)) throw error;
      faults.push(whyNotFetched(branch, error));
    });
  }
  const pollFault = faults.join("\n") || null;
  await updateRows(service.db, "repositories", { projectId }, { pollFault });
  notify(service, "progress");
}

/** Notes the new commits of each repository that is due. Of several instances, one gets each turn. */
export async function pollBranches(service: Service, polls: SideBySide, now: number = Date.now()): Promise<void> {
  const { db } = service;
  for (const row of await selectRows(db, "repositories").execute()) {
    const { projectId, polledAt } = row;
    const repository = repositoryOf(row);
    if (repository.watchBranches.length === 0 || now - polledAt < repository.pollSeconds * 1000) continue;
    polls.start(projectId, async () => {
      if (await updateRows(db, "repositories", { projectId, polledAt }, { polledAt: now }))
        await poll(service, repository);
    });
  }
}

/** Until shutdown. */
export async function keepPolling(service: Service): Promise<void> {
  const polls = sideBySide(service, "poll");
  await pollUntil(service, "progress", {}, () => pollBranches(service, polls)).finally(polls.ended);
}
