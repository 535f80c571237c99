import { afterEach, beforeAll, expect, test, vi } from "vitest";
import { lcov, localService, sha } from "../../../../../support/service.ts";

let api: Awaited<ReturnType<typeof localService>>;
beforeAll(async () => {
  api = await localService();
  await api.upload("shop", sha("a"), lcov([1], [2]));
});
afterEach(() => vi.useRealTimers());

const share = (body?: object) => api.json("POST", `shop/commits/${sha("a")}/shares`, { body });
const open = ({ url }) => api.call("GET", new URL(url).pathname, { token: null });

test("by default a link leaves the source out and ends after 30 days", async () => {
  const [usual, lasting] = [await share(), await share({ expiresInDays: null, source: true })];
  expect([usual.source, lasting.source]).toEqual([false, true]);
  vi.setSystemTime(Date.now() + 29.9 * 86_400_000);
  expect((await open(usual)).status).toBe(200);
  vi.setSystemTime(Date.now() + 0.2 * 86_400_000);
  expect([(await open(usual)).status, (await open(lasting)).status]).toEqual([410, 200]);
});

test("a link shows the same after a later upload", async () => {
  const link = await share();
  const before = await (await open(link)).text();
  await api.upload("shop", sha("a"), lcov([2]));
  expect((await (await open(link)).text()) === before).toBe(true);
  expect((await (await open(await share())).text()) === before).toBe(false);
});

test("a link's secret is no token, and is in no list, row or log", async () => {
  const link = await share();
  const secret = link.url.split("/").at(-1);
  expect(secret).toMatch(/^[\w-]{43}$/);
  await open(link);
  expect((await api.call("GET", `shop/commits/${sha("a")}`, { token: secret })).status).toBe(401);
  const rows = await api.service.db.selectFrom("shares").selectAll().execute();
  expect(JSON.stringify([await api.json("GET", "shop/shares"), rows, api.logs])).not.toContain(secret);
});

test("only its own project can revoke a link", async () => {
  const link = await share();
  const token = await api.tokenFor("other", ["admin"]);
  expect((await api.call("DELETE", `other/shares/${link.id}`, { token })).status).toBe(404);
  expect((await open(link)).status).toBe(200);
  await api.json("DELETE", `shop/shares/${link.id}`);
  expect((await open(link)).status).toBe(410);
  expect((await api.json("GET", "shop/shares")).items).toContainEqual(
    expect.objectContaining({ id: link.id, state: "revoked" }),
  );
  expect((await api.json("GET", `shop/commits/${sha("a")}/shares`)).items.map(({ id }) => id)).not.toContain(link.id);
});

test("a misspelt choice is refused, not ignored", async () => {
  await expect(share({ expires: 1 })).rejects.toThrow(/400.*expires/);
});
