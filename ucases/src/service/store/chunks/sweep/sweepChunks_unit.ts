import { describe, expect, test, vi } from "vitest";
import { checkStore } from "../../../../../../src/service/store/check.ts";
import { sweepChunks } from "../../../../../../src/service/store/chunks/sweep.ts";
import { localService, sha, stores } from "../../../../../support/service.ts";
import { cleanUp, copiesOf, fileOf, jsonOf, listPacks, readStored } from "../../../../../support/stored.ts";

describe.for(stores())("on $name", ({ fresh }) => {
  async function withFirstWithdrawn() {
    const local = await localService(await fresh());
    const { id } = await (await local.upload("shop", sha(1), fileOf(40, { 3: "a secret" }))).json();
    const packs = await listPacks(local.service);
    await local.upload("shop", sha(2), fileOf(40));
    await local.json("DELETE", `shop/commits/${sha(1)}/uploads/${id}`);
    return { ...local, packs };
  }

  test("a text goes with the last commit that has it, and those that it was stored with stay", async () => {
    const { service, packs } = await withFirstWithdrawn();
    await sweepChunks(service);
    expect([await copiesOf(service, "a secret"), await copiesOf(service, "text 7.")]).toEqual([0, 1]);
    expect(await service.blobs.get(packs[0])).toBeDefined();
    await cleanUp(service);
    expect(await service.blobs.get(packs[0])).toBeUndefined();
    expect(await readStored(service, sha(2))).toEqual(jsonOf(fileOf(40)));
    expect(await service.db.selectFrom("sweeps").selectAll().execute()).toEqual([]);
  });

  test("a sweep that ends before it has written a pack again leaves that to the next", async () => {
    const { service } = await withFirstWithdrawn();
    vi.spyOn(service.blobs, "put").mockRejectedValueOnce(new Error("No disk."));
    await expect(sweepChunks(service)).rejects.toThrow("No disk.");
    await sweepChunks(service);
    expect([await copiesOf(service, "a secret"), await copiesOf(service, "text 7.")]).toEqual([0, 1]);
  });

  test("a text that an upload takes up again during the sweep stays", async () => {
    const { service, upload } = await withFirstWithdrawn();
    const { db } = service;
    const again = fileOf(40, { 3: "a secret" }, 5);
    const begin = db.transaction.bind(db);
    vi.spyOn(db, "transaction").mockImplementationOnce(() => ({
      execute: async (work) => (await upload("shop", sha(3), again)) && begin().execute(work),
    }));
    await cleanUp(service);
    expect(await readStored(service, sha(3))).toEqual(jsonOf(again));
    vi.restoreAllMocks();
  });

  test("instances that sweep while uploads come and go lose nothing", async () => {
    const { service, upload, json } = await localService(await fresh());
    async function churn(first) {
      for (let at = first; at < first + 4; at++) {
        const reply = await upload("shop", sha(at), fileOf(20, { [at % 3]: "edited" }, at));
        expect([200, 503]).toContain(reply.status);
        if (reply.ok && at % 4 < 3) await json("DELETE", `shop/commits/${sha(at)}/uploads/${(await reply.json()).id}`);
        await sweepChunks(service);
      }
    }
    await Promise.all([0, 4, 8].map(churn));
    await cleanUp(service);
    expect((await checkStore(service)).damage).toEqual([]);
  });

  test("a deleted project's texts go, and another's copy of them stays", async () => {
    const { service, upload, json } = await localService(await fresh());
    await upload("shop", sha(1), fileOf(40));
    const [pack] = await listPacks(service);
    await upload("other", sha(2), fileOf(40));
    await json("DELETE", "shop");
    expect((await cleanUp(service)).blobs).toBe(2);
    expect(await service.blobs.get(pack)).toBeUndefined();
    expect(await readStored(service, sha(2))).toEqual(jsonOf(fileOf(40)));
  });
});
