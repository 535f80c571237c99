import { expect, test } from "vitest";
import { forgetOldJobs } from "../../../../../../src/service/review/pool/upkeep.ts";
import { evidence, TOTAL } from "../../../../../support/facts.ts";
import { desk } from "../../../../../support/review.ts";
import { freshPostgres, lacksPostgres } from "../../../../../support/service.ts";

test("a job goes two weeks after its end, with its evidence, and never while it is open", async () => {
  const api = await desk({ runCandidates: true }, undefined, lacksPostgres() ? {} : await freshPostgres());
  async function leftAfter(days: number) {
    await forgetOldJobs(api.service, Date.now() + days * 86_400_000);
    return (await api.json("GET", "shop/jobs")).total;
  }
  await api.submit(TOTAL);
  expect(await leftAfter(15)).toBe(1);
  await api.answer(await api.claim(), evidence({}));
  expect([await leftAfter(13), await leftAfter(15)]).toEqual([1, 0]);
  expect(await api.service.db.selectFrom("garbage").selectAll().execute()).toHaveLength(1);
});
