import { expect, test } from "vitest";
import { readRepositorySettings, saveRepository } from "../../../../../../src/service/review/repository/repository.ts";
import { saveProject } from "../../../../../../src/service/store/projects.ts";
import { localService, stores } from "../../../../../support/service.ts";

test("running is off at first; a project's admin may turn it on, but not point the project at another repository", async () => {
  const { db } = (await localService()).service;
  const { id } = await saveProject(db, "shop");
  expect((await saveRepository(db, id, { url: "/srv/shop.git" }, true)).runCandidates).toBe(false);
  expect(await saveRepository(db, id, { runCandidates: true }, false)).toMatchObject({
    url: "/srv/shop.git",
    runCandidates: true,
  });
  for (const change of [{ url: "/srv/other.git" }, { folder: "other" }]) {
    await expect(saveRepository(db, id, change, false)).rejects.toMatchObject({ status: 403 });
  }
});

test.for(stores())("two who change different settings at once lose neither, on $name", async ({ fresh }) => {
  const { db } = (await localService(await fresh())).service;
  const { id } = await saveProject(db, "shop");
  await saveRepository(db, id, { url: "/srv/shop.git", runCandidates: true }, true);
  await Promise.all([{ runCandidates: false }, { runs: 5 }].map((change) => saveRepository(db, id, change, false)));
  expect(await readRepositorySettings(db, id)).toMatchObject({ runCandidates: false, runs: 5 });
});
