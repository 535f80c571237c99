import { beforeAll, describe, expect, test } from "vitest";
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
});
