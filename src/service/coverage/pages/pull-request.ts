import { z } from "zod";
import { authorize } from "../../access/authorize.ts";
import type { App } from "../../http/context.ts";
import { countField } from "../../http/fields.ts";
import { valid } from "../../http/input.ts";
import { Problem } from "../../http/problem.ts";
import { listCommits } from "../../store/commits.ts";
import { commitPath } from "../reports.ts";

const params = z.object({ number: countField(1) });

/** One address for a pull request, however often it is pushed to. The page of a commit from `check` opens on its change. */
export function pullRequestPages(app: App): void {
  app.get("/p/:project/pulls/:number", async (c) => {
    const project = await authorize(c, "read");
    const { number: pullRequest } = valid(params, c.req.param(), "path");
    const [newest] = await listCommits(c.get("service").db, project.id, { pullRequest }, { limit: 1, offset: 0 });
    if (!newest)
      throw new Problem(
        404,
        `Nothing is uploaded for pull request ${pullRequest}. Upload from its CI job, after proofline check.`,
      );
    return c.redirect(commitPath(project, newest.sha));
  });
}
