import { expect, test } from "vitest";
import { createLoader } from "../../../../../../src/service/compute/loader.ts";
import { newJob } from "../../../../../../src/service/review/pool/jobs.ts";
import { finishJob } from "../../../../../../src/service/review/pool/leases.ts";
import { saveProject } from "../../../../../../src/service/store/projects.ts";
import { localService, sha } from "../../../../../support/service.ts";
import { cleanUp, listPacks, runOf } from "../../../../../support/stored.ts";

test("evidence whose job does not end with it leaves no source behind", async () => {
  const { service } = await localService();
  const { id: projectId } = await saveProject(service.db, "shop");
  const gone = newJob(
    { id: "gone", projectId, branch: "main", sha: sha(1), publicAt: null },
    { kind: "suite", shard: null },
  );
  const plan = await createLoader(service).plan(runOf(3), { projectId });
  await expect(finishJob(service, gone, plan)).rejects.toMatchObject({ status: 409 });
  expect([await listPacks(service), (await cleanUp(service)).blobs]).toEqual([[], 2]);
});
