import { expect, test } from "vitest";
import { hashText } from "../../../../../src/model/hash.ts";
import { advanceCandidates } from "../../../../../src/service/review/advance.ts";
import { DISCOUNT, evidence, TOTAL } from "../../../../support/facts.ts";
import { desk } from "../../../../support/review.ts";

const ran = (content: string) =>
  evidence({
    suite: "candidate",
    tests: [{ file: DISCOUNT, calls: ["total"] }],
    testFiles: [{ path: DISCOUNT, hash: hashText(content) }],
  });

test("while running is off, a candidate gets no job and no facts, also one that was queued before", async () => {
  const api = await desk({ runCandidates: true });
  const queued = await api.submit(TOTAL);
  await api.answer(await api.claim(), evidence({}));
  await advanceCandidates(api.service);
  await api.json("PUT", "shop/repository", { body: { runCandidates: false } });
  expect(await api.claim()).toBeUndefined();
  for (const { id } of [await api.submit(DISCOUNT), queued]) {
    expect(await api.get(id)).toMatchObject({ state: "in-review", facts: null, cause: expect.stringContaining("off") });
  }
});

test("the commit's suite runs first, an edit voids the job under way, and the service finds the fault itself", async () => {
  const api = await desk({ runCandidates: true, runs: 1 });
  const { id, version } = await api.submit(DISCOUNT, "first();");
  const suite = await api.claim();
  expect([suite.task.kind, await api.claim()]).toEqual(["suite", undefined]);
  await api.answer(suite, evidence({ tests: [{ file: TOTAL, calls: ["total", "discount"] }] }));
  await advanceCandidates(api.service);
  const stale = await api.claim();
  expect(stale.task.mutants).toEqual({ of: { file: "src/cart.ts", name: "discount" }, existing: [TOTAL] });

  await api.json("POST", `shop/candidates/${id}/edit`, { body: { version, content: "second();" } });
  expect((await api.answer(stale, ran("first();"))).status).toBe(409);
  await advanceCandidates(api.service);
  await api.answer(await api.claim(), ran("second();"));
  await advanceCandidates(api.service);
  expect((await api.get(id)).facts).toMatchObject({
    outcome: "passed",
    added: { lines: 0 },
    findings: [{ code: "off-target" }],
  });
});

test("a job with no evidence gives its cause, and a re-run tries the failed suite again", async () => {
  const api = await desk({ runCandidates: true });
  const { id } = await api.submit(TOTAL);
  for (const _ of ["suite", "candidate"]) {
    await api.asWorker(await api.claim(), "PUT", "fault", { cause: "No registry." });
    await advanceCandidates(api.service);
  }
  const { version, ...candidate } = await api.get(id);
  expect(candidate).toMatchObject({ state: "in-review", facts: null, cause: "No registry." });
  await api.json("POST", `shop/candidates/${id}/rerun`, { body: { version } });
  await advanceCandidates(api.service);
  expect((await api.claim()).task.kind).toBe("suite");
});
