// A reviewer's changes. Each makes the facts void, so each sends the candidate back to be run.

import { refuseContent, refusePath } from "../../guard/candidate/admission.ts";
import { whyNotInside } from "../../guard/candidate/inside.ts";
import { nearest } from "../../model/nearest.ts";
import { extensionOf, ownerOf, ownerPathFor, withoutExtension } from "../../ownership/owner-path.ts";
import { undefinedIfOverLimit } from "../compute/process.ts";
import { Problem } from "../http/problem.ts";
import type { Service } from "../service.ts";
import type { CandidateRow } from "../store/review-tables.ts";
import type { Database } from "../store/tables.ts";
import { type Move, moveOrRefuse } from "./candidates.ts";
import { unfinishedBranches } from "./decide.ts";
import { notify } from "./events.ts";
import { withImportsMoved } from "./move-imports.ts";
import { forgetFailedSuite } from "./pool/suite.ts";
import { conventionsAt, ensureCommit, type Mirror, mirrorOf, requireBranch } from "./repository/mirror.ts";
import { requireRepository } from "./repository/repository.ts";
import { placesAt, refuse } from "./submit.ts";
import { targetAt } from "./target.ts";

async function sendBack(service: Service, candidate: CandidateRow, given: Move): Promise<CandidateRow> {
  const branches = JSON.stringify(unfinishedBranches(candidate));
  const changes = { ...given.changes, branches, jobId: null, facts: null, decision: null, cause: null };
  const also = async (trx: Database) => {
    await forgetFailedSuite(trx, candidate.projectId, changes.sha ?? candidate.sha);
    const landings = trx.deleteFrom("landings").where("candidateId", "=", candidate.id);
    if (given.event !== "rerun") return landings.execute();
    // The text is the same, so what was pushed stays pushed. The branch that it moves onto is looked at anew.
    const onto = changes.branch ?? "";
    return landings.where((is) => is.or([is("state", "!=", "pushed"), is("branch", "=", onto)])).execute();
  };
  const moved = await moveOrRefuse(service.db, candidate, { ...given, changes, also });
  notify(service, "progress");
  return moved;
}

async function mirrorFor({ db, settings }: Service, { projectId }: CandidateRow): Promise<Mirror> {
  return mirrorOf(settings, await requireRepository(db, projectId));
}

async function placeAt(mirror: Mirror, sha: string, path: string): Promise<Partial<CandidateRow>> {
  const conventions = await conventionsAt(mirror, sha);
  const refusal = refusePath(path, conventions);
  if (refusal) refuse([refusal]);
  return { sha, ...(await placesAt(mirror, sha, [path], conventions))[0] };
}

export async function edit(
  service: Service,
  candidate: CandidateRow,
  content: string,
  actor: string,
): Promise<CandidateRow> {
  const refusal = refuseContent(candidate.path, content);
  if (refusal) refuse([refusal]);
  return sendBack(service, candidate, { event: "edit", actor, changes: { content } });
}

/** With `onto`, at that branch's newest commit, and in place of the file that is there: the way out of a conflict. */
export async function rerun(
  service: Service,
  candidate: CandidateRow,
  onto: string | undefined,
  actor: string,
): Promise<CandidateRow> {
  if (!onto) return sendBack(service, candidate, { event: "rerun", actor });
  const mirror = await mirrorFor(service, candidate);
  const sha = await requireBranch(mirror, onto);
  const changes = { ...(await placeAt(mirror, sha, candidate.path)), branch: onto };
  return sendBack(service, candidate, { event: "rerun", actor, detail: `${onto} at ${sha}`, changes });
}

/** Only the path says what a test owns, so this moves it. */
export async function reassign(
  service: Service,
  candidate: CandidateRow,
  { file, name }: { file: string; name: string },
  actor: string,
): Promise<CandidateRow> {
  const { projectId, sha, path: from } = candidate;
  const outside = whyNotInside(file);
  if (outside) throw new Problem(422, `Give the source file's path from the project's folder: ${outside}.`);
  const mirror = await mirrorFor(service, candidate);
  await ensureCommit(mirror, candidate);
  const target = await targetAt(service, mirror, { projectId, sha, path: file, target: withoutExtension(file), name });
  if (target?.path !== file) throw new Problem(422, `Commit ${sha} has no source file ${file}. Check its path.`);
  const names = target.functions?.map((each) => each.name);
  if (names && !names.includes(name)) {
    const meant = nearest(name, names, Infinity);
    throw new Problem(
      422,
      `${file} has no function ${name}. ${meant ? `The nearest is ${meant}.` : "Name another file."}`,
    );
  }

  const conventions = await conventionsAt(mirror, sha);
  const home = ownerOf(from, conventions)?.home ?? "";
  const path = ownerPathFor(file, name, extensionOf(from), file.startsWith(home) ? home : "", conventions);
  if (path === from) throw new Problem(422, `It already owns ${name} in ${file}. Name another function.`);
  const place = await placeAt(mirror, sha, path);
  const moving = { text: candidate.content, from, to: path };
  const moved = await service.compute.run(projectId, "reading", withImportsMoved, moving).catch(undefinedIfOverLimit);
  return sendBack(service, candidate, {
    event: "reassign",
    actor,
    detail: `${from} to ${path}`,
    changes: { ...place, content: moved ?? candidate.content },
  });
}
