import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test, vi } from "vitest";
import { CHUNKS_KEPT_FOR, createLoader } from "../../../../../src/service/compute/loader.ts";
import { blobsOf } from "../../../../../src/service/store/uploads.ts";
import { localService, sha } from "../../../../support/service.ts";
import { fileOf } from "../../../../support/stored.ts";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

test("it lets go of what later commits replaced, and reads what they still use only once", async () => {
  const { service, upload } = await localService();
  await upload("shop", sha(1), fileOf(40));
  await upload("shop", sha(2), fileOf(40, { 3: "edited" }));
  const uploads = await service.db.selectFrom("uploads").selectAll().orderBy("sha").execute();
  const [old, newest] = uploads.map((row) => ({ blobs: blobsOf(row) }));
  const loader = createLoader(service);
  const replaced = await loader.evidence(old).then(({ parts }) => new WeakRef(parts[0].files[3]));
  await loader.evidence(newest);
  collectGarbage();
  expect(replaced.deref()).toMatchObject({ path: "src/m3.ts" });

  const get = vi.spyOn(service.blobs, "get");
  for (let load = 0; load < CHUNKS_KEPT_FOR; load++) await loader.evidence(newest);
  collectGarbage();
  expect(replaced.deref()).toBeUndefined();
  expect(new Set(get.mock.calls.flat())).toEqual(new Set(newest.blobs));
});
