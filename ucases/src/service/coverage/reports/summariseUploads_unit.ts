import { expect, test } from "vitest";
import { summariseUploads } from "../../../../../src/service/coverage/reports.ts";
import { scratch } from "../../../../support/scratch.ts";
import { localService, sha } from "../../../../support/service.ts";
import { fileOf } from "../../../../support/stored.ts";

const labels = (day: number) => `branch=main&committedAt=2020-01-0${day}T00:00:00Z`;

/** Two commits that passed. The newer has been damaged since, and nothing of it is cached. */
async function damagedService() {
  const data = scratch();
  const first = await localService({}, data);
  for (const at of [1, 2]) await first.upload("shop", sha(at), fileOf(3, {}, at), labels(at));
  await first.json("GET", "shop/commits");
  const { db, blobs } = first.service;
  const { factsBlob } = await db.selectFrom("uploads").selectAll().where("sha", "=", sha(2)).executeTakeFirst();
  await blobs.remove(factsBlob);
  const api = await localService({}, data);
  const verdicts = async () => (await api.json("GET", "shop/commits")).items.map(({ verdict }) => verdict);
  return { ...api, verdicts };
}

test("a commit whose damage was seen is INCONCLUSIVE in lists until its upload is sent again", async () => {
  const { service, upload, verdicts } = await damagedService();
  expect(await verdicts()).toEqual(["PASS", "PASS"]);
  const commit = await service.db.selectFrom("commits").selectAll().where("sha", "=", sha(2)).executeTakeFirst();
  expect((await summariseUploads(service, commit)).reasons).toEqual([expect.stringContaining("damaged")]);
  expect(await verdicts()).toEqual(["INCONCLUSIVE", "PASS"]);
  await upload("shop", sha(2), fileOf(3, {}, 2), labels(2));
  expect(await verdicts()).toEqual(["PASS", "PASS"]);
});

test("a damaged commit is passed over as a baseline", async () => {
  const { json } = await damagedService();
  expect((await json("GET", `shop/baseline?commits=${[sha(2), sha(1)]}`)).sha).toBe(sha(1));
});

test("the history of tests has a gap for a damaged commit, and says why", async () => {
  const { json } = await damagedService();
  expect(await json("GET", "shop/tests")).toMatchObject({
    sha: sha(2),
    lastComplete: sha(1),
    reason: expect.stringContaining("damaged"),
  });
});
