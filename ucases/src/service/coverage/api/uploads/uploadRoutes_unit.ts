import { gzipSync } from "node:zlib";
import { sql } from "kysely";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { lcov, localService, sha, stores } from "../../../../../support/service.ts";

describe.for(stores())("on $name", ({ fresh }) => {
  let api: Awaited<ReturnType<typeof localService>>;
  beforeAll(async () => {
    api = await localService({ ...(await fresh()), PROOFLINE_MAX_UPLOAD_MB: "1" });
  });
  const send = (commit: number, body: string | Uint8Array, query = "") => api.upload("shop", sha(commit), body, query);
  async function seen(commit: number) {
    const { verdict, files } = await api.json("GET", `shop/commits/${sha(commit)}`);
    return [verdict, files[0]?.lines.covered];
  }

  test("a commit is INCONCLUSIVE until its last shard, and then is their union", async () => {
    await send(1, lcov([1], [2, 3]), "shard=1/2");
    expect(await seen(1)).toEqual(["INCONCLUSIVE", [1]]);
    await send(1, gzipSync(lcov([2], [1, 3])), "shard=2/2");
    expect(await seen(1)).toEqual(["PASS", [1, 2]]);
  });

  test("the same data again, also gzipped, is the same upload", async () => {
    const first = await (await send(2, lcov([1]))).json();
    expect(first).toMatchObject({ created: true, url: `http://localhost/p/shop/commits/${sha(2)}` });
    expect(await (await send(2, gzipSync(lcov([1])))).json()).toEqual({ ...first, created: false });
  });

  test("a later attempt replaces only its own suite, in whatever order they come", async () => {
    await send(3, lcov([2], [1]), "suite=unit&attempt=2");
    await send(3, lcov([1], [2]), "suite=unit");
    await send(3, lcov([3]), "suite=e2e");
    expect(await seen(3)).toEqual(["PASS", [2, 3]]);
  });

  test("a later run outranks every attempt of an earlier one, and uploads with no run are the earliest", async () => {
    await send(10, lcov([1]), "attempt=9");
    await send(10, lcov([3]), "run=101");
    await send(10, lcov([2]), "run=100&attempt=2");
    expect(await seen(10)).toEqual(["PASS", [3]]);
    await send(10, lcov([4]), "run=101&attempt=2");
    expect(await seen(10)).toEqual(["PASS", [4]]);
  });

  test("a commit is incomplete until each suite that an upload expects is in", async () => {
    await send(11, lcov([1]), "suite=linux&expect=linux&expect=mac&expect=test:%20[20,%20win]");
    await send(11, lcov([2]), "suite=mac");
    expect(await api.json("GET", `shop/commits/${sha(11)}`)).toMatchObject({
      verdict: "INCONCLUSIVE",
      complete: false,
      reasons: [expect.stringContaining("Suite test: [20, win] is expected")],
    });
    await send(11, lcov([3]), "suite=test:%20[20,%20win]");
    expect(await seen(11)).toEqual(["PASS", [1, 2, 3]]);
  });

  test("a project's expected suites hold for the commits that are uploaded from then on", async () => {
    const isComplete = async (commit: number) => (await api.json("GET", `expecting/commits/${sha(commit)}`)).complete;
    await api.upload("expecting", sha(1), lcov([1]), "suite=unit");
    await api.json("PUT", "expecting", { body: { expectedSuites: ["unit", "e2e"] } });
    await api.json("PUT", "expecting", { body: { retentionDays: 0 } });
    await api.upload("expecting", sha(2), lcov([1]), "suite=unit");
    expect([await isComplete(1), await isComplete(2)]).toEqual([true, false]);
    await api.upload("expecting", sha(2), lcov([1]), "suite=e2e");
    expect(await isComplete(2)).toBe(true);
  });

  test("an unreadable upload holds the commit until a later attempt", async () => {
    const reply = await send(4, "<html>502 Bad Gateway</html>");
    expect([reply.status, reply.headers.get("content-type")]).toEqual([422, "application/problem+json"]);
    await send(4, lcov([1]));
    expect(await seen(4)).toEqual(["INCONCLUSIVE", [1]]);
    await send(4, lcov([2]), "attempt=2");
    expect(await seen(4)).toEqual(["PASS", [2]]);
  });

  test("withdrawing an unreadable upload frees the commit", async () => {
    await send(5, lcov([1]));
    const { id } = await (await send(5, "")).json();
    const { items } = await api.json("GET", `shop/commits/${sha(5)}/uploads`);
    expect(items.filter(({ fault }) => fault).map((each) => each.id)).toEqual([id]);
    expect(await seen(5)).toEqual(["INCONCLUSIVE", [1]]);
    await api.json("DELETE", `shop/commits/${sha(5)}/uploads/${id}`);
    expect(await seen(5)).toEqual(["PASS", [1]]);
    expect((await api.call("DELETE", `shop/commits/${sha(5)}/uploads/${id}`)).status).toBe(404);
  });

  test("a body past the limit, packed or unpacked, gets 413 and its commit does not pass without it", async () => {
    await send(6, lcov([1]));
    for (const body of [Buffer.alloc(2 ** 20 + 1, "a"), gzipSync(Buffer.alloc(5 * 2 ** 20, "a"))]) {
      const reply = await send(6, body);
      expect([reply.status, (await reply.json()).detail]).toEqual([413, expect.stringMatching(/limit of [14] MB/)]);
    }
    expect(await seen(6)).toEqual(["INCONCLUSIVE", [1]]);
  });

  test("the owner comes from the test's path, and totals from the lines", async () => {
    const owner = "ucases/src/cart/total_unit.lua";
    await send(
      7,
      "SF:src/cart.lua\nFN:1,3,total\nFNDA:1,total\nDA:2,1\nDA:3,0\nLF:2\nLH:2\nend_of_record\n",
      `test=${owner}`,
    );
    const { functions, totals } = await api.json("GET", `shop/commits/${sha(7)}`);
    expect([functions[0].owners, totals.project]).toEqual([[owner], { covered: 1, total: 2 }]);
  });

  test.for(["shard=3/2", "shard=one", "attempt=0", "branch=a%00b", "head=abc", "committedAt=today", "shards=1/2"])(
    "the query %s is refused by name, and stores nothing",
    async (query) => {
      const reply = await send(8, lcov([1]), query);
      expect([reply.status, (await reply.json()).detail]).toEqual([400, expect.stringContaining(query.split("=")[0])]);
      expect((await api.call("GET", `shop/commits/${sha(8)}`)).status).toBe(404);
    },
  );

  test("where the blob cannot be written, the answer is a 5xx and no row names it", async () => {
    vi.spyOn(api.service.blobs, "put").mockRejectedValue(Object.assign(new Error("write"), { code: "ENOSPC" }));
    expect((await send(9, lcov([1]))).status).toBe(507);
    expect((await api.call("GET", `shop/commits/${sha(9)}`)).status).toBe(404);
  });
});

test("a full SQLite file refuses with 507, and takes uploads again once there is room", async () => {
  const api = await localService();
  await api.upload("shop", sha(1), lcov([1]));
  await sql`pragma max_page_count = 1`.execute(api.service.db);
  const covered = [1];
  let status = 200;
  for (let line = 2; status === 200; line++) {
    status = (await api.upload("shop", sha(1), lcov([line]))).status;
    if (status === 200) covered.push(line);
  }
  expect(status).toBe(507);
  await sql`pragma max_page_count = 100000`.execute(api.service.db);
  await api.upload("shop", sha(1), lcov([999]));
  expect((await api.json("GET", `shop/commits/${sha(1)}`)).files[0].lines.covered).toEqual([...covered, 999]);
});

test("the page of a commit's uploads marks those that a later run or attempt has replaced", async () => {
  const api = await localService();
  const labels = ["run=1&attempt=2", "run=2", "suite=other"];
  for (const query of labels) await api.upload("shop", sha(1), lcov([1]), query);
  const html = await (await api.call("GET", `/p/shop/commits/${sha(1)}/uploads`)).text();
  expect([...html.matchAll(/<div>([^<]*) <span class="tag">replaced/g)].map(([, part]) => part)).toEqual([
    "default, run 1, attempt 2",
  ]);
});
