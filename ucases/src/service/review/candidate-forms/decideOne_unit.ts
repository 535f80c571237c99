import { expect, test } from "vitest";
import { advanceCandidates } from "../../../../../src/service/review/advance.ts";
import { ingestApproved } from "../../../../../src/service/review/ingest/ingest.ts";
import { requireRepository } from "../../../../../src/service/review/repository/repository.ts";
import { browse } from "../../../../support/forms.ts";
import { desk, remote } from "../../../../support/review.ts";
import { ADMIN } from "../../../../support/service.ts";

const PATH = "ucases/src/cart/total_unit.js";
const repo = remote(undefined, ["main", "release"]);
const api = await desk({}, repo);
const reviewer = browse(api);
await reviewer.signIn(ADMIN);

/** Its page, once the service has done all that it can. */
async function settled(id: string) {
  const { db } = api.service;
  const project = await db.selectFrom("projects").select("id").executeTakeFirstOrThrow();
  await advanceCandidates(api.service);
  await ingestApproved(api.service, await requireRepository(db, project.id));
  return reviewer.open(`/p/shop/review/${id}`);
}

test("after a conflict on two branches, neither is dropped and no colleague's line goes unseen", async () => {
  const { id } = await api.submit(PATH, "ours();\n");
  repo.push({ [PATH]: "onMain();\n" });
  repo.push({ [PATH]: "onRelease();\n" }, "release");
  await (await settled(id)).send("Decide", { decision: "approve", branches: "main release" });
  const failed = await settled(id);
  expect(failed.html).toMatch(/−<\/span><span class="text">onMain\(\);.*−<\/span><span class="text">onRelease\(\);/s);

  await failed.send("Move it onto main", { action: "rerun" });
  const moved = await settled(id);
  expect(moved.html).toContain('name="branches" value="main release"');
  const dropping = await moved.send("Decide", { decision: "approve", branches: "main" });
  expect(dropping.said).toMatch(/also for release, which would not get this test.*removes 1 line from .* on main/);

  await moved.send("Text of the test", { action: "edit", content: "onMain();\r\nours();\r\n" });
  expect((await (await settled(id)).send("Decide", { decision: "approve", branches: "" })).said).toContain("is saved");
  const half = await settled(id);
  expect([(await api.get(id)).state, repo.show(PATH)]).toEqual(["merge-failed", "onMain();\nours();\n"]);

  await half.send("Move it onto release", { action: "rerun" });
  const asked = await (await settled(id)).send("Decide", { decision: "approve", branches: "main release" });
  expect([asked.status, repo.show(PATH, "release")]).toEqual([409, "onRelease();\n"]);
  await asked.send("Approve all the same");
  await settled(id);
  expect([(await api.get(id)).state, repo.show(PATH, "release")]).toEqual(["ingested", "onMain();\nours();\n"]);
});

test("a discard waits for a yes, and a refused reassignment keeps what was typed", async () => {
  const { id } = await api.submit("ucases/src/cart/discount_unit.js");
  const page = await settled(id);
  const refused = await page.send("Source file", { action: "reassign", file: "src/none.js", name: "tax" });
  expect(refused.html).toMatch(/open><summary>Reassign.*value="src\/none.js".*value="tax"/s);
  const asked = await page.send("Decide", { decision: "discard", discardReason: "fake", note: "Proves nothing" });
  expect((await api.get(id)).state).toBe("in-review");
  expect((await asked.send("Yes, discard")).said).toBe("The candidate is discarded.");
  expect((await api.get(id)).decision).toMatchObject({ reason: "fake", note: "Proves nothing" });
});

test("an approval for a branch that does not exist asks before it pushes to any", async () => {
  const { id } = await api.submit("ucases/src/cart/typo_unit.js");
  const asked = await (await settled(id)).send("Decide", { decision: "approve", branches: "main relaese" });
  expect([asked.said, (await api.get(id)).state]).toEqual([
    "The repository has no branch relaese. Nothing is changed yet.",
    "in-review",
  ]);
});
