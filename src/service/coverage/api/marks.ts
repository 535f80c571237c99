import { z } from "zod";
import { judgmentSchema } from "../../../model/judgments.ts";
import { nameOf } from "../../access/caller.ts";
import type { App } from "../../http/context.ts";
import { idField, isoTime } from "../../http/fields.ts";
import { projectRoute } from "../../http/route.ts";
import { listMarks, saveMark } from "../../store/marks.ts";
import { deleteRows } from "../../store/rows.ts";

const fileSchema = z.object({
  format: z.literal("proofline-judgments"),
  formatVersion: z.literal(1),
  judgments: z.array(judgmentSchema),
});

export function markRoutes(app: App): void {
  const one = { path: "/marks/{id}", needs: "review", params: z.object({ id: idField }) } as const;

  projectRoute(
    app,
    {
      method: "get",
      path: "/marks",
      summary: "Export all marks, as proofline.judgments.json",
      needs: "read",
      returns: fileSchema,
    },
    async ({ service, project }) => ({
      format: "proofline-judgments" as const,
      formatVersion: 1 as const,
      judgments: await listMarks(service.db, project.id),
    }),
  );

  projectRoute(
    app,
    {
      ...one,
      method: "put",
      summary: "Set a mark. The service says who and when",
      body: judgmentSchema.omit({ id: true, by: true, at: true }),
      returns: judgmentSchema,
    },
    async ({ service, caller, project, params, body }) => {
      const judgment = { id: params.id, ...body, by: nameOf(caller), at: isoTime(Date.now()) };
      await saveMark(service.db, project.id, judgment);
      return judgment;
    },
  );

  projectRoute(app, { ...one, method: "delete", summary: "Remove a mark" }, async ({ service, project, params }) => {
    await deleteRows(service.db, "marks", { projectId: project.id, id: params.id });
  });
}
