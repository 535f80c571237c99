import { z } from "zod";
import { MOST_FILES, type Refusal, refusalsOf, refusalText } from "../../guard/candidate/admission.ts";
import { type Conventions, type Owner, ownerOf } from "../../ownership/owner-path.ts";
import { gitBranchField, shaField } from "../http/fields.ts";
import { Problem } from "../http/problem.ts";
import { hashSecret, newId } from "../secrets.ts";
import type { Service } from "../service.ts";
import type { CandidateRow } from "../store/review-tables.ts";
import { insertRows, selectRows, updateRows } from "../store/rows.ts";
import type { Database, Project } from "../store/tables.ts";
import { notify } from "./events.ts";
import {
  conventionsAt,
  entriesAt,
  isAncestor,
  isPlainFile,
  type Mirror,
  mirrorOf,
  requireBranch,
} from "./repository/mirror.ts";
import { requireRepository } from "./repository/repository.ts";
import { OPEN_STATES } from "./states.ts";

/** Any other member is dropped unread: what a submitter says of owners or results is no fact. */
export const submissionSchema = z.object({
  branch: gitBranchField.optional().describe("Default: the project's default branch."),
  sha: shaField.optional().describe("The commit that the tests were written for. Default: the branch's newest."),
  files: z
    .array(z.object({ path: z.string().min(1).max(1024), content: z.string() }))
    .min(1)
    .max(MOST_FILES),
});

export function refuse(refusals: Refusal[]): never {
  throw new Problem(422, refusals.slice(0, 10).map(refusalText).join("\n"), { members: { refusals } });
}

type Place = Pick<CandidateRow, "path" | "target" | "name" | "base">;

/** What follows from each path at a commit: its owner, and the file that it would replace. */
export async function placesAt(
  mirror: Mirror,
  sha: string,
  paths: string[],
  conventions: Conventions,
): Promise<Place[]> {
  const entries = await entriesAt(mirror, sha, paths);
  return paths.map((path) => {
    const entry = entries.find((each) => each.path === path);
    if (entry && !isPlainFile(entry)) refuse([{ path, message: "In the repository, this is a link or a folder." }]);
    const { target, name } = ownerOf(path, conventions) as Owner;
    return { path, target, name, base: entry?.id ?? null };
  });
}

async function insertOnce(trx: Database, row: CandidateRow): Promise<CandidateRow> {
  const { id, projectId, digest, submittedBy, createdAt } = row;
  const twins = selectRows(trx, "candidates", { projectId, digest }).where("state", "in", OPEN_STATES);
  const twin = await twins.executeTakeFirst();
  if (twin) return twin;
  await insertRows(trx, "candidates", row);
  const event = { event: "submit", fromState: null, toState: "submitted", actor: submittedBy } as const;
  const detail = `${row.branch} at ${row.sha}`;
  await insertRows(trx, "candidateEvents", { ...event, candidateId: id, version: 1, detail, createdAt });
  return row;
}

/** All the files or none. A file that is already waiting gives the candidate that it made before. */
export async function submit(
  service: Service,
  project: Project,
  { branch = project.defaultBranch, sha: given, files }: z.infer<typeof submissionSchema>,
  submittedBy: string,
): Promise<CandidateRow[]> {
  const mirror = mirrorOf(service.settings, await requireRepository(service.db, project.id));
  const tip = await requireBranch(mirror, branch);
  const sha = given ?? tip;
  if (sha !== tip && !(await isAncestor(mirror, sha, tip))) {
    throw new Problem(422, `Commit ${sha} is not on branch ${branch} of the repository. Push it, or name one that is.`);
  }
  const conventions = await conventionsAt(mirror, sha);
  const refusals = refusalsOf(files, conventions);
  if (refusals.length > 0) refuse(refusals);
  const places = await placesAt(
    mirror,
    sha,
    files.map(({ path }) => path),
    conventions,
  );

  const now = Date.now();
  const fresh = { state: "submitted", version: 1, jobId: null, facts: null, decision: null, cause: null } as const;
  const shared = {
    ...fresh,
    branches: null,
    projectId: project.id,
    branch,
    sha,
    submittedBy,
    createdAt: now,
    updatedAt: now,
  };
  const candidates = await service.db.transaction().execute(async (trx) => {
    // Changes nothing, but makes a request and its retry take turns on PostgreSQL.
    await updateRows(trx, "repositories", { projectId: project.id }, { projectId: project.id });
    const made: CandidateRow[] = [];
    for (const [at, { path, content }] of files.entries()) {
      const digest = hashSecret(JSON.stringify([branch, sha, path, content]));
      const texts = { content, submittedPath: path, submittedContent: content };
      made.push(await insertOnce(trx, { ...shared, ...(places[at] as Place), ...texts, id: newId(), digest }));
    }
    return made;
  });
  notify(service, "progress");
  return candidates;
}
