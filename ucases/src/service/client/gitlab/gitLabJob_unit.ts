import { expect, test } from "vitest";
import { gitLabJob } from "../../../../../src/service/client/gitlab.ts";
import { startForge } from "../../../../support/forge.ts";

test("a second shard that is also waiting is no failure, though GitLab refuses to set pending twice", async () => {
  const { env, statuses } = await startForge("gitlab");
  const forge = gitLabJob({ ...env, CI_COMMIT_SHA: "abc", CI_PIPELINE_ID: "31" }).forge();
  for (const state of ["waiting", "waiting", "INCONCLUSIVE"] as const) {
    await forge.setStatus({
      commit: "abc",
      state,
      name: "proofline",
      description: "long ".repeat(99),
      url: "http://localhost",
    });
  }
  expect(statuses).toMatchObject([{ state: "pending" }, { state: "failed", pipeline_id: 31 }]);
});
