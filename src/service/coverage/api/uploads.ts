import { z } from "zod";
import type { PartLabel } from "../../../model/combine/attempts.ts";
import { shardSchema } from "../../../model/primitives.ts";
import { subjectOf } from "../../../system/commit-subject.ts";
import { nameOf } from "../../access/caller.ts";
import { LIGHT_BYTES } from "../../compute/compute.ts";
import { unpackedSize } from "../../compute/gzip.ts";
import type { UploadLabels } from "../../compute/prepare.ts";
import { prepareFault, prepareUpload } from "../../compute/prepare.ts";
import { OverLimit } from "../../compute/process.ts";
import { type App, type Exchange, originOf } from "../../http/context.ts";
import {
  branchField,
  countField,
  idField,
  isoTime,
  pathField,
  shaField,
  suiteField,
  suitesField,
  timeField,
} from "../../http/fields.ts";
import { readBody, valid } from "../../http/input.ts";
import { cutPage, pageSchema, pagingSchema } from "../../http/paging.ts";
import { Problem } from "../../http/problem.ts";
import { projectRoute } from "../../http/route.ts";
import type { CommitKey } from "../../store/commits.ts";
import { suitesExpectedBy } from "../../store/projects.ts";
import type { UploadRow } from "../../store/tables.ts";
import { addUpload, listUploads, type PreparedUpload, withdrawUpload } from "../../store/uploads.ts";
import { commitPath, requireCommit } from "../reports.ts";

/** In multiples of the limit on one body. */
const UNPACKED = 4;
const HELD_AT_ONCE = 8;
const HELD_FOR_ONE_PROJECT = 4;

const shardField = z
  .string()
  .regex(/^\d{1,5}\/\d{1,5}$/, "must be I/N, such as 2/4")
  .transform((text) => ({ index: Number(text.split("/")[0]), count: Number(text.split("/")[1]) }))
  .refine(({ index, count }) => index >= 1 && index <= count, "must have I from 1 to N");

/** Strict, since a misspelt `shard` would let a part of the commit pass as the whole. */
const uploadQuery = z.strictObject({
  branch: branchField.optional(),
  suite: suiteField.optional(),
  shard: shardField.optional().describe("I/N"),
  run: countField(1).optional().describe("The CI run's number. For each suite and shard, only the highest counts."),
  attempt: countField(1).optional().describe("Within that run, only the highest counts."),
  expect: suiteField.optional().describe("A suite that the commit is incomplete without. It may be repeated."),
  test: pathField.optional().describe("The test file that the data belongs to."),
  head: shaField.optional().describe("Where the commit is a pull request's merge commit, the head that was merged."),
  pullRequest: countField(1).optional(),
  committedAt: timeField.optional().describe("Orders the history. Without it, the first upload's time does."),
  subject: z
    .string()
    .transform(subjectOf)
    .optional()
    .describe("The commit's message, of which the first line is kept."),
});

const receiptSchema = z.object({
  id: z.string(),
  created: z.boolean().describe("False for a repeat."),
  url: z.string(),
});

const uploadSchema = z.object({
  id: z.string(),
  parts: z.array(
    z.object({ suite: z.string(), shard: shardSchema.nullable(), run: z.int().optional(), attempt: z.int() }),
  ),
  fault: z.string().nullable().describe("Why it, or a file in it, could not be read."),
  uploadedBy: z.string(),
  createdAt: timeField,
});
export type UploadView = z.infer<typeof uploadSchema>;

export function uploadView({ id, parts, fault, uploadedBy, createdAt }: UploadRow): UploadView {
  return { id, parts: JSON.parse(parts) as PartLabel[], fault, uploadedBy, createdAt: isoTime(createdAt) };
}

/** Reads bodies, and bounds the memory of all those that are arriving or waiting their turn. */
function createIntake(): (
  c: Exchange,
  commit: CommitKey,
  labels: UploadLabels,
) => Promise<{ upload: PreparedUpload; refusal: 413 | 422 }> {
  let held = 0;
  const heldFor = new Map<string, number>();
  return async (c, commit, labels) => {
    const { projectId } = commit;
    const { settings, compute } = c.get("service");
    const limit = settings.maxUploadBytes;
    let mine = 0;
    function hold(size: number): number {
      const ours = (heldFor.get(projectId) ?? 0) + size;
      if (ours > 0) heldFor.set(projectId, ours);
      else heldFor.delete(projectId);
      held += size;
      mine += size;
      return ours;
    }
    try {
      const bytes = await readBody(c, limit, (size) => {
        const hasRoom = hold(size) <= limit * HELD_FOR_ONE_PROJECT && held <= limit * HELD_AT_ONCE;
        if (hasRoom || mine <= LIGHT_BYTES) return;
        throw new Problem(503, "Too many large uploads are under way. Try again shortly.", {
          headers: { "retry-after": "10" },
        });
      });
      const lane = unpackedSize(bytes) > LIGHT_BYTES ? "reading" : "light";
      return {
        upload: await compute.run(projectId, lane, prepareUpload, { commit, bytes, labels, limit: limit * UNPACKED }),
        refusal: 422,
      };
    } catch (error) {
      if (!(error instanceof OverLimit || (error instanceof Problem && error.status === 413))) throw error;
      const message =
        error instanceof OverLimit
          ? `Reading it ${error.message} Check that it is intact, or send it in shards.`
          : `${error.message} Send it gzipped, or in shards.`;
      return { upload: await compute.run(projectId, "light", prepareFault, { commit, message, labels }), refusal: 413 };
    } finally {
      hold(-mine);
    }
  };
}

export function uploadRoutes(app: App): void {
  const take = createIntake();
  const path = "/commits/{sha}/uploads";
  const params = z.object({ sha: shaField });

  projectRoute(
    app,
    {
      method: "post",
      path,
      summary: "Add one coverage or evidence file, gzipped or not",
      needs: "upload",
      creates: true,
      params,
      query: uploadQuery,
      takes: "application/octet-stream",
      returns: receiptSchema,
    },
    async ({ c, service, caller, project, params: { sha }, query }) => {
      const { branch, head, pullRequest, committedAt, subject, ...labels } = query;
      const named = valid(suitesField, c.req.queries("expect")?.filter(Boolean) ?? [], "query's expect");
      // They are stored with the upload, so that changing the project's list rewrites no history.
      const expect = [...named, ...suitesExpectedBy(project)];
      const { upload, refusal } = await take(c, { projectId: project.id, sha }, { ...labels, expect });
      const time = committedAt === undefined ? undefined : Date.parse(committedAt);
      const commit = { projectId: project.id, sha, branch, head, pullRequest, subject, committedAt: time };
      const created = await addUpload(service, commit, upload, nameOf(caller));
      service.metrics.uploads.inc({ result: upload.fault ? "unreadable" : created ? "stored" : "repeat" });
      const receipt = { id: upload.id, created, url: originOf(c) + commitPath(project, sha) };
      if (!upload.refusal) return receipt;
      const next = `The commit is INCONCLUSIVE until a later attempt arrives, or upload ${upload.id} is withdrawn.`;
      throw new Problem(refusal, `${upload.refusal} ${next}`, { members: receipt });
    },
  );

  projectRoute(
    app,
    {
      method: "get",
      path,
      summary: "List a commit's uploads",
      needs: "read",
      params,
      query: pagingSchema,
      returns: pageSchema(uploadSchema),
    },
    async ({ service, project, params: { sha }, query }) => {
      const uploads = await listUploads(service.db, await requireCommit(service, project, sha));
      return cutPage(uploads.map(uploadView), query);
    },
  );

  projectRoute(
    app,
    {
      method: "delete",
      path: `${path}/{id}`,
      summary: "Withdraw an upload",
      needs: "upload",
      params: params.extend({ id: idField }),
    },
    async ({ service, project, params: { sha, id } }) => {
      if (await withdrawUpload(service.db, { projectId: project.id, sha }, id)) return;
      throw new Problem(404, `Commit ${sha} has no upload ${id}. List its uploads to see their ids.`);
    },
  );
}
