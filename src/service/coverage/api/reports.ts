import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { z } from "zod";
import { RULES } from "../../../analyse/rules.ts";
import {
  comparisonSchema,
  fileReportSchema,
  findingSchema,
  functionReportSchema,
  reportSchema,
  testReportSchema,
} from "../../../model/report.ts";
import { OUTCOMES, STATES } from "../../../model/words.ts";
import type { App, Exchange } from "../../http/context.ts";
import { countField, pathField, shaField } from "../../http/fields.ts";
import { pageSchema, pagingSchema } from "../../http/paging.ts";
import { projectRoute } from "../../http/route.ts";
import { takesGzip } from "../../http/send.ts";
import type { CommitRow } from "../../store/tables.ts";
import type { ListName } from "../queries.ts";
import { loadComparison, loadList, loadWhoRan } from "../queries.ts";
import { ask, cachedBody, locate, requireBaseline, requireCommit } from "../reports.ts";
import { loadEvidenceFile, loadReportFile } from "../views.ts";

const params = z.object({ sha: shaField });
const file = pathField.optional();
const state = z.enum(STATES).optional();

const LISTS: Record<ListName, { item: z.ZodObject; filters: z.ZodRawShape }> = {
  files: { item: fileReportSchema, filters: { path: file, state } },
  functions: { item: functionReportSchema, filters: { file, state, name: pathField.optional() } },
  tests: { item: testReportSchema, filters: { file, outcome: z.enum(OUTCOMES).optional() } },
  findings: {
    item: findingSchema,
    filters: {
      file,
      code: z.enum(RULES.map(({ code }) => code)).optional(),
      level: z.enum(["block", "warn"]).optional(),
    },
  },
};

const ranSchema = z.object({
  file: z.string(),
  project: z.string().optional(),
  name: z.string(),
  line: z.int().optional(),
  outcome: z.enum(OUTCOMES).nullable(),
  owner: z.boolean(),
  via: z.string().describe("`test` for its own work, else the kind of work that ran for it."),
});
const whoSchema = pageSchema(ranSchema).and(
  z.object({
    headline: z.string().describe("The answer in a sentence, as `proofline who` prints it."),
    complete: z.boolean().describe("False where tests that did not run, or did not report, may run it too."),
    state: z.enum(STATES).describe("The file's."),
    covered: z.boolean().nullable().describe("Null for a line that is not coverable. A covered line may name no test."),
  }),
);

const sideSchema = comparisonSchema.shape.before.extend({
  complete: z.boolean().describe("Where a side is not, what it did not run looks like a change."),
  incomplete: z.string().optional().describe("Why it is not complete."),
});

async function sendReport(c: Exchange, commit: CommitRow): Promise<Response> {
  const service = c.get("service");
  const etag = `W/"${commit.revision}"`;
  const headers = { etag, "content-type": "application/json", vary: "accept-encoding" };
  if (c.req.header("if-none-match") === etag) return c.body(null, 304, { etag });
  const packed = () =>
    cachedBody(service, `report.gz ${commit.revision}`, () => ask(service, commit, loadReportFile, (stored) => stored));
  if (takesGzip(c)) return c.body(await packed(), 200, { ...headers, "content-encoding": "gzip" });
  return c.body(
    await cachedBody(service, `report ${commit.revision}`, async () => promisify(gunzip)(await packed())),
    200,
    headers,
  );
}

function listRoute(app: App, list: ListName): void {
  const { item, filters } = LISTS[list];
  const query = pagingSchema.extend(filters);
  const returns = pageSchema(item.extend({ index: z.int() }));
  projectRoute(
    app,
    {
      method: "get",
      path: `/commits/{sha}/${list}`,
      summary: `List a commit's ${list}`,
      needs: "read",
      params,
      query,
      returns,
    },
    async ({ c, service, project, params: { sha }, query }) => {
      const { limit, offset, ...where } = query as z.infer<typeof pagingSchema>;
      const commit = await requireCommit(service, project, sha);
      return c.json(
        await ask(service, commit, loadList, (stored) => ({ commit: stored, list, where, window: { limit, offset } })),
      );
    },
  );
}

export function reportRoutes(app: App): void {
  const read = { method: "get", needs: "read", params } as const;

  projectRoute(
    app,
    { ...read, path: "/commits/{sha}", summary: "A commit's Report, over all its uploads", returns: reportSchema },
    async ({ c, service, project, params: { sha } }) => sendReport(c, await requireCommit(service, project, sha)),
  );

  projectRoute(
    app,
    {
      ...read,
      path: "/commits/{sha}/evidence",
      summary: "The union of its uploads, as evidence.json.gz",
      gives: "application/gzip",
    },
    async ({ c, service, project, params: { sha } }) => {
      const commit = await requireCommit(service, project, sha);
      const etag = `"${commit.revision}"`;
      if (c.req.header("if-none-match") === etag) return c.body(null, 304, { etag });
      const bytes = await cachedBody(service, `evidence ${commit.revision}`, () =>
        ask(service, commit, loadEvidenceFile, (stored) => stored),
      );
      return c.body(bytes, 200, { etag, "content-type": "application/gzip" });
    },
  );

  for (const list of Object.keys(LISTS)) listRoute(app, list as ListName);

  projectRoute(
    app,
    {
      ...read,
      path: "/commits/{sha}/who",
      summary: "List the tests that ran a line, owners first",
      query: pagingSchema.extend({ file: pathField, line: countField(1) }),
      returns: whoSchema,
    },
    async ({ service, project, params: { sha }, query: { file, line, ...window } }) =>
      ask(service, await requireCommit(service, project, sha), loadWhoRan, (commit) => ({
        commit,
        file,
        line,
        window,
      })),
  );

  projectRoute(
    app,
    {
      ...read,
      path: "/compare/{base}/{sha}",
      summary: "What changed from one commit to another",
      params: z.object({ base: shaField, sha: shaField }),
      returns: comparisonSchema.extend({ before: sideSchema, after: sideSchema }),
    },
    async ({ service, project, params }) => {
      const base = await locate(service, await requireBaseline(service, project, params.base));
      return ask(service, await requireCommit(service, project, params.sha), loadComparison, (commit) => ({
        base,
        commit,
      }));
    },
  );
}
