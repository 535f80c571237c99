import { describe, expect, test, vi } from "vitest";
import { checkStore } from "../../../../../../src/service/store/check.ts";
import { createGatherer } from "../../../../../../src/service/store/chunks/gather.ts";
import { localService, sha, stores } from "../../../../../support/service.ts";
import { cleanUp, copiesOf, fileOf, jsonOf, readStored } from "../../../../../support/stored.ts";

const SPARE_PACKS = 4;
const COMMITS = SPARE_PACKS + 2;
/** Each commit edits one more file. */
const fileAt = (commit: number) =>
  fileOf(COMMITS, Object.fromEntries(Array.from({ length: commit }, (_, at) => [at, "edited"])));

describe.for(stores())("on $name", ({ fresh }) => {
  test("the newest commit comes to lie in few blobs and none loses anything, though gatherers fail and race", async () => {
    const { service, upload } = await localService(await fresh());
    const gatherers = [createGatherer(service, SPARE_PACKS), createGatherer(service, SPARE_PACKS)];
    for (let at = 0; at < COMMITS; at++) await upload("shop", sha(at), fileAt(at), "branch=main");
    const get = vi.spyOn(service.blobs, "get");
    async function blobsRead() {
      get.mockClear();
      expect(await readStored(service, sha(COMMITS - 1))).toEqual(jsonOf(fileAt(COMMITS - 1)));
      return get.mock.calls.length;
    }
    expect(await blobsRead()).toBeGreaterThan(SPARE_PACKS);

    const put = vi.spyOn(service.blobs, "put").mockRejectedValueOnce(new Error("No disk."));
    await expect(gatherers[0]()).rejects.toThrow("No disk.");
    await Promise.all(gatherers.map((gather) => gather()));
    // The recipe, and at most one pack from each gatherer.
    expect(await blobsRead()).toBeLessThanOrEqual(3);

    await upload("shop", sha(COMMITS), fileAt(COMMITS), "branch=main");
    put.mockClear();
    await gatherers[0]();
    expect(put).not.toHaveBeenCalled();

    await cleanUp(service);
    expect(await copiesOf(service, "text 3.")).toBe(2);
    expect(await readStored(service, sha(1))).toEqual(jsonOf(fileAt(1)));
    expect((await checkStore(service)).damage).toEqual([]);
  });
});
