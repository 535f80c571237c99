import { readdirSync, readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Run } from "../../../../../src/agents/engine/run.ts";
import type { Inbox } from "../../../../../src/agents/ui/inbox.ts";
import { servePage } from "../../../../../src/agents/ui/serve.ts";
import { GATE, openQuestion, withInbox } from "../../../../support/attended.ts";
import { eventsIn } from "../../../../support/engine.ts";
import { scratch } from "../../../../support/scratch.ts";

/** Not `fetch`, which will not send another Host. */
function statusOf(link: string, path: string, body?: unknown, more: Record<string, string> = {}): Promise<number> {
  const { origin, hash } = new URL(link);
  const headers = { authorization: `Bearer ${hash.slice(1)}`, ...more };
  return new Promise((resolve, reject) => {
    request(`${origin}/${path}`, { method: body ? "POST" : "GET", headers, agent: false }, (response) => {
      resolve(response.statusCode ?? 0);
      response.destroy();
    })
      .on("error", reject)
      .end(body ? JSON.stringify(body) : undefined);
  });
}

function withPage<Result>(root: string, use: (link: string, run: Run, inbox: Inbox) => Promise<Result>) {
  return withInbox(root, async (run, inbox) => {
    const page = await servePage(inbox);
    return use(page.link, run, inbox).finally(page.close);
  });
}

test("a request needs the token, our Host and our Origin, and a sound body", () =>
  withPage(scratch(), async (link, run) => {
    const say = { id: "1", text: "Hello" };
    for (const path of ["api/views", "api/events/0"]) expect(await statusOf(`${link}x`, path)).toBe(401);
    expect(await statusOf(link, "api/stop", {}, { authorization: "" })).toBe(401);
    expect(await statusOf(link, "api/say", say, { host: `example.test:${new URL(link).port}` })).toBe(403);
    expect(await statusOf(link, "api/say", say, { origin: "http://example.test" })).toBe(403);
    expect(await statusOf(link, "api/say", say, { origin: "null" })).toBe(403);
    expect(await statusOf(link, "api/say", { id: "1" })).toBe(400);
    for (const text of [" ", "x".repeat(20_001)]) expect(await statusOf(link, "api/say", { id: "1", text })).toBe(409);
    expect(run.events.map(({ type }) => type)).toEqual(["start"]);
    expect(await statusOf(link, "api/events/0")).toBe(200);
    const policy = (await fetch(link)).headers.get("content-security-policy");
    expect(policy).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'$/);
  }));

test("an answer, a note or words that are sent twice count once", async () => {
  const root = scratch();
  await withPage(root, async (link, run, inbox) => {
    const twice = (path: string, body: object) => Promise.all([1, 2].map(() => statusOf(link, path, body)));
    const asked = run.askPerson("a", GATE).then(() => run.askPerson("b", GATE));
    const question = await openQuestion(inbox);
    await twice("api/say", { id: "s", text: "Be brief" });
    await twice("api/annotate", { question, note: { id: "n", text: "Cents", on: { document: "Design", quote: "q" } } });
    expect(await statusOf(link, "api/answer", { question, answer: "maybe" })).toBe(409);
    expect((await twice("api/answer", { question, answer: "revise" })).sort()).toEqual([204, 409]);
    const next = await openQuestion(inbox);
    expect(await statusOf(link, "api/answer", { question, answer: "revise" })).toBe(409);
    inbox.answer(next, "approve");
    expect(await asked).toEqual({ answer: "approve" });
  });
  expect(eventsIn(root).filter(({ type }) => type === "note" || type === "reply")).toMatchObject([
    { text: "Be brief" },
    { key: "a", answer: "revise", notes: [{ text: "Cents" }] },
    { key: "b" },
  ]);
});

test("a link and unsent notes outlast a stop though no file has the token, and the link dies with its port", async () => {
  const root = scratch();
  let first = "";
  const stopped = withPage(root, async (link, run, inbox) => {
    first = link;
    const asked = run.askPerson("a", GATE);
    inbox.annotate(await openQuestion(inbox), { id: "n", text: "Cents", on: { document: "Design", quote: "q" } });
    void statusOf(link, "api/stop", {});
    await asked;
  });
  await expect(stopped).rejects.toThrow("a person stopped it");
  const folder = join(root, "reports/proofline/agent");
  const stored = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  expect(stored.join()).not.toContain(new URL(first).hash.slice(1));

  await withPage(root, async (_, run, inbox) => {
    const asked = run.askPerson("a", GATE);
    expect(await statusOf(first, "api/answer", { question: await openQuestion(inbox), answer: "revise" })).toBe(204);
    expect((await asked).notes).toMatchObject([{ text: "Cents" }]);
  });

  const other = createServer().listen(Number(new URL(first).port), "127.0.0.1");
  await withPage(root, async (link) => {
    expect(new URL(link).port).not.toBe(new URL(first).port);
    expect(await statusOf(new URL(new URL(first).hash, link).href, "api/events/0")).toBe(401);
  }).finally(() => other.close());
});
