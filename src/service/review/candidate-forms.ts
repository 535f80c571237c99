// The forms of a candidate's page. Each gives the words that say what it did.
import { z } from "zod";
import { counted } from "../../render/numbers.ts";
import { nameOf } from "../access/caller.ts";
import type { Exchange } from "../http/context.ts";
import { countField, gitBranchField } from "../http/fields.ts";
import { parseForm, requireAgreement } from "../http/form.ts";
import type { Service } from "../service.ts";
import type { CandidateRow } from "../store/review-tables.ts";
import { selectRows } from "../store/rows.ts";
import type { Project } from "../store/tables.ts";
import { candidateAsSeen } from "./candidates.ts";
import { decide, unfinishedBranches } from "./decide.ts";
import { requestOf } from "./decision-form.ts";
import { readReplacement } from "./replacement.ts";
import { mirrorOf, tryRemote } from "./repository/mirror.ts";
import { requireRepository } from "./repository/repository.ts";
import { edit, reassign, rerun } from "./revise.ts";
import { functionFields } from "./routes.ts";

/** What an approval would lose that the reviewer may not mean to: a branch, or lines that the submitter never saw. */
async function findLosses({ db, settings }: Service, candidate: CandidateRow, branches: string[]): Promise<string[]> {
  const losses: string[] = [];
  const landed = await selectRows(db, "landings", { candidateId: candidate.id })
    .where("state", "!=", "failed")
    .execute();
  const served = [...branches, ...landed.map(({ branch }) => branch)];
  const dropped = unfinishedBranches(candidate).filter((branch) => !served.includes(branch));
  if (branches.length > 0 && dropped.length > 0)
    losses.push(`An earlier approval was also for ${dropped.join(", ")}, which would not get this test.`);

  const events = await selectRows(db, "candidateEvents", { candidateId: candidate.id }).execute();
  if (events.some(({ event, detail }) => event === "reassign" || (event === "rerun" && detail))) {
    const mirror = mirrorOf(settings, await requireRepository(db, candidate.projectId));
    const removed = (await readReplacement(mirror, candidate))?.removed;
    if (removed) {
      losses.push(
        `This removes ${counted(removed, "line")} from ${candidate.path} on ${candidate.branch}, as the difference below shows. To keep any, edit the test first.`,
      );
    }
  }
  return losses;
}

export async function decideOne(c: Exchange, project: Project, id: string, fields: URLSearchParams): Promise<string> {
  const service = c.get("service");
  const request = requestOf(fields);
  if (request.decision === "approve") {
    const candidate = await candidateAsSeen(service.db, project.id, { version: 0, ...request.candidates[0], id });
    const losses = await findLosses(service, candidate, request.branches);
    const mirror = mirrorOf(service.settings, await requireRepository(service.db, project.id));
    const fault = request.branches.length > 0 && (await tryRemote(mirror, request.branches));
    // Git's words can differ from one try to the next.
    const subject = [...losses, fault && request.branches].join();
    const warnings = fault ? [fault, ...losses] : losses;
    if (warnings.length > 0) requireAgreement(fields, warnings.join(" "), "Approve all the same", subject);
  } else requireAgreement(fields, "This discards the candidate, for good.", "Yes, discard");
  await decide(service, project.id, request, nameOf(c.get("caller")));
  return request.decision === "approve" ? "Your approval is saved." : "The candidate is discarded.";
}

const version = countField(1);
const revisionSchema = z.discriminatedUnion("action", [
  z.object({ action: z.literal("edit"), version, content: z.string() }),
  z.object({ action: z.literal("reassign"), version, ...functionFields }),
  z.object({
    action: z.literal("rerun"),
    version,
    onto: z
      .string()
      .trim()
      .transform((text) => text || undefined)
      .pipe(gitBranchField.optional()),
  }),
]);
const LABELS = { content: "Text of the test", file: "Source file", name: "Function's name", onto: "Branch" };

export async function reviseOne(c: Exchange, project: Project, id: string, fields: URLSearchParams): Promise<string> {
  const service = c.get("service");
  const actor = nameOf(c.get("caller"));
  const form = parseForm(revisionSchema, Object.fromEntries(fields), LABELS);
  const candidate = await candidateAsSeen(service.db, project.id, { id, version: form.version });
  if (form.action === "reassign") return `It is moved to ${(await reassign(service, candidate, form, actor)).path}.`;
  if (form.action === "rerun") {
    await rerun(service, candidate, form.onto, actor);
    return form.onto ? `It is moved onto the newest commit of ${form.onto}.` : "It is sent to run again.";
  }
  // A browser sends every line end as CRLF, whatever the text had.
  const content = candidate.content.includes("\r\n") ? form.content : form.content.replaceAll("\r\n", "\n");
  await edit(service, candidate, content, actor);
  return "Your edit is saved.";
}
