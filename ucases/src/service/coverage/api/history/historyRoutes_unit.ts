import { beforeAll, describe, expect, test } from "vitest";
import { encodeEvidence } from "../../../../../../src/formats/evidence-file.ts";
import { evidence, TOTAL } from "../../../../../support/facts.ts";
import { lcov, localService, sha, stores } from "../../../../../support/service.ts";

describe.for(stores())("on $name", ({ fresh }) => {
  let api: Awaited<ReturnType<typeof localService>>;
  const day = (date: number) => `committedAt=2020-01-0${date}T00:00:00Z`;
  beforeAll(async () => {
    api = await localService(await fresh());
    await api.upload("shop", sha(3), lcov([1, 2]), `branch=main&${day(3)}`);
    await api.upload("shop", sha(1), lcov([1], [2]), `branch=main&${day(1)}`);
    await api.upload("shop", sha(2), lcov([], [1, 2]), `branch=main&shard=1/2&${day(2)}`);
    await api.upload("shop", sha(4), lcov([1]), `branch=it's/a topic&head=${sha(9)}&pullRequest=7&${day(4)}`);
    await api.upload("shop", sha(3), lcov([1, 2]), "branch=release");
  });

  test("history follows commit time, and an inconclusive commit has no totals", async () => {
    const { items } = await api.json("GET", "shop/commits?branch=main");
    expect(items.map((each) => [each.sha, each.totals?.project.covered ?? null])).toEqual([
      [sha(3), 2],
      [sha(2), null],
      [sha(1), 1],
    ]);
    expect(await api.json("GET", "shop/commits?limit=1&offset=1")).toMatchObject({
      items: [{ sha: sha(3) }],
      total: 4,
      next: 2,
    });
  });

  test("a commit can be on several branches", async () => {
    const { items, total } = await api.json("GET", "shop/branches");
    expect(total).toBe(3);
    expect(items.map(({ name, commits, newest }) => [name, commits, newest.sha])).toEqual([
      ["it's/a topic", 1, sha(4)],
      ["main", 3, sha(3)],
      ["release", 1, sha(3)],
    ]);
  });

  test("a pull request's head finds the merge commit that was tested", async () => {
    expect((await api.json("GET", `shop/commits?head=${sha(9)}`)).items).toMatchObject([
      { sha: sha(4), pullRequest: 7 },
    ]);
  });

  test("the baseline passes over commits that are unknown or inconclusive", async () => {
    expect((await api.json("GET", `shop/baseline?commits=${[sha(8), sha(2), sha(1), sha(3)]}`)).sha).toBe(sha(1));
    expect((await api.call("GET", `shop/baseline?commits=${sha(2)}`)).status).toBe(404);
  });

  test("a commit that is filtered, or fails with a shard missing, is no point, percent or baseline", async () => {
    const test = { file: TOTAL, calls: ["total"] };
    const runs = [
      { tests: [test] },
      { tests: [test], filter: { args: ["-t", "adds"] } },
      { tests: [{ ...test, outcome: "failed" }], shard: { index: 1, count: 2 } },
    ];
    for (const [at, run] of runs.entries())
      await api.upload("part", sha(at + 1), encodeEvidence(evidence(run)), `branch=main&${day(at + 1)}`);
    const history = async () =>
      (await api.json("GET", "part/commits")).items.map(({ verdict, complete, totals }) => [
        verdict,
        complete,
        Boolean(totals),
      ]);
    const expected = [
      ["FAIL", false, false],
      ["PASS", false, false],
      ["PASS", true, true],
    ];
    expect(await history()).toEqual(expected);
    expect((await api.json("GET", `part/baseline?commits=${[sha(3), sha(2), sha(1)]}`)).sha).toBe(sha(1));
    expect(await (await api.call("GET", "part/badge.svg")).text()).toContain(">fail · incomplete<");

    const { totals } = await api.json("GET", `part/commits/${sha(1)}`);
    const saved = JSON.stringify({ verdict: "PASS", reasons: [], totals, findings: 0 });
    await api.service.db.updateTable("commits").set({ summary: saved }).execute();
    expect(await history()).toEqual(expected);
  });
});
