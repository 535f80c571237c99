import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import { proofline } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import {
  ADMIN,
  type Calls,
  freshBucket,
  freshPostgres,
  lacksPostgres,
  lacksS3,
  lcov,
  sha,
  startService,
} from "../support/service.ts";

const range = (length: number): number[] => Array.from({ length }, (_, at) => at + 1);
const PATIENCE = { timeout: 120_000, interval: 100 };

async function coveredIn(api: Calls): Promise<number[]> {
  const { files } = await api.json("GET", `shop/commits/${sha("a")}`);
  return files.find(({ path }) => path === "src/a.ts").lines.covered;
}

test("with nothing set, it listens on loopback and prints an admin token once, which no log holds", async () => {
  const env = { PROOFLINE_ADMIN_TOKEN: undefined };
  const first = await startService({ env });
  expect(first.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const [token] = /pla_\S+/.exec(first.output.stdout);
  await first.upload("shop", sha("a"), lcov([1]), "", token);
  const taken = await proofline(["serve", "--port", new URL(first.url).port, "--data", scratch()], {
    env: { DATABASE_URL: "" },
  });
  expect([taken.status, taken.stdout, taken.stderr]).toEqual([2, "", expect.stringContaining("it is in use")]);
  expect(await first.stop()).toBe(0);

  const logs = first.output.stderr
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));
  expect(logs).toContainEqual(
    expect.objectContaining({ event: "request", method: "POST", status: 200, project: "shop" }),
  );
  expect(first.output.stderr).not.toContain(token);

  const second = await startService({ env, data: first.data });
  expect(second.output.stdout).not.toContain("token");
  expect((await second.call("GET", "shop", { token })).status).toBe(200);
});

test("nothing acknowledged is lost to kill -9, and a backup of the running service restores", async () => {
  const first = await startService();
  const acknowledged: number[] = [];
  let next = 1;
  await Promise.all(
    range(16).map(async () => {
      while (!first.child.killed) {
        const line = next++;
        const reply = await first.upload("shop", sha("a"), lcov([line])).catch(() => undefined);
        if (reply) expect(reply.status).toBe(200);
        if (reply && acknowledged.push(line) >= 60) await first.stop("SIGKILL");
      }
    }),
  );
  const second = await startService({ data: first.data });
  const covered = await coveredIn(second);
  expect(covered).toEqual(expect.arrayContaining(acknowledged));

  const [backup, data, env] = [join(scratch(), "backup"), scratch(), { DATABASE_URL: "" }];
  expect((await proofline(["admin", "backup", backup, "--data", first.data], { env })).status).toBe(0);
  expect((await proofline(["admin", "restore", backup, "--data", data], { env })).stdout).toContain("Restored");
  expect(await coveredIn(await startService({ data }))).toEqual(covered);
});

test("on SIGTERM it finishes the upload under way, and exits 0", async () => {
  const service = await startService();
  const headers = { authorization: `Bearer ${ADMIN}`, expect: "100-continue" };
  const slow = request(`${service.url}/api/v1/projects/shop/commits/${sha("a")}/uploads`, { method: "POST", headers });
  await once(slow, "continue");
  const exit = service.stop();
  await vi.waitFor(() => expect(service.output.stderr).toContain('"stopping"'), PATIENCE);
  const [reply] = await once(slow.end(lcov([1])), "response");
  expect([reply.resume().statusCode, await exit]).toEqual([200, 0]);
});

test("while a large upload is being read, questions about another commit are answered", async () => {
  const service = await startService();
  await service.upload("shop", sha("a"), lcov([1]));
  await coveredIn(service);
  const large = gzipSync(
    range(1000)
      .map((file) => lcov(range(500), [], `src/f${file}.ts`))
      .join(""),
  );
  let done = false;
  const reading = service.upload("shop", sha("b"), large).finally(() => {
    done = true;
  });
  // Work is counted, not timed: each round needs a compute process too, and takes a small fraction of what the upload takes.
  let rounds = 0;
  for (; !done && rounds < 10; rounds++) await service.json("GET", `shop/commits/${sha("a")}/files`);
  expect([(await reading).status, rounds]).toEqual([200, 10]);
});

test("when files cannot grow, an upload gets a 5xx, and all that was acknowledged is there after a restart", async () => {
  const launcher = ["bash", "-c", 'ulimit -f 400 && exec "$0" "$@"', process.execPath];
  const full = await startService({ launcher });
  const acknowledged: number[] = [];
  const large = range(2000)
    .map(() => lcov([1], [], `${randomBytes(250).toString("hex")}.ts`))
    .join("");
  expect((await full.upload("shop", sha("a"), large)).status).toBe(507);
  let status = 200;
  for (let line = 1; status === 200; line++) {
    status = (await full.upload("shop", sha("a"), lcov([line]))).status;
    if (status === 200) acknowledged.push(line);
  }
  expect(status).toBeGreaterThanOrEqual(500);
  expect(await coveredIn(full)).toEqual(acknowledged);
  await full.stop("SIGKILL");
  expect(await coveredIn(await startService({ data: full.data }))).toEqual(acknowledged);
});

test("it runs on Deno", async () => {
  const launcher = [join(installed("deno"), "node_modules/deno/deno"), "run", "--allow-all", "--no-lock"];
  const service = await startService({ launcher, env: { DENO_NO_UPDATE_CHECK: "1" } });
  for (const shard of [1, 2]) await service.upload("shop", sha("a"), gzipSync(lcov([shard])), `shard=${shard}/2`);
  expect(await coveredIn(service)).toEqual([1, 2]);
  const { url } = await service.json("POST", `shop/commits/${sha("a")}/shares`);
  expect(await (await fetch(url)).text()).toContain("PASS");
  expect(await service.stop()).toBe(0);
});

/** Stands between the service and PostgreSQL, which other tests are using and so must stay up. */
async function relayTo(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const [port, host] = [Number(url.port), url.hostname];
  const sockets = new Set<Socket>();
  let messagesLeft = Number.POSITIVE_INFINITY;
  let cut: "destroy" | "resetAndDestroy" = "destroy";
  const relay = createServer((near) => {
    const far = connect(port, host);
    for (const socket of [near, far]) sockets.add(socket.on("error", () => {}));
    far.pipe(near);
    near.on("end", () => far.end());
    near.on("data", (message) => {
      if (messagesLeft-- > 0) return void far.write(message);
      for (const socket of sockets) if (!socket.destroyed) socket[socket.connecting ? "destroy" : cut]();
      sockets.clear();
    });
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  onTestFinished(() => void relay.close());
  url.port = String((relay.address() as AddressInfo).port);
  /** Every connection is cut once so many more messages have passed. The driver has other errors for a close and a reset. */
  function goDownAfter(messages: number, how = cut) {
    messagesLeft = messages;
    cut = how;
  }
  return { url: url.href, goDownAfter, comeBack: () => goDownAfter(Number.POSITIVE_INFINITY) };
}

describe.skipIf(lacksPostgres() || lacksS3())("on PostgreSQL and S3", () => {
  test("two instances take racing uploads for one commit, and both give the exact union", async () => {
    const env = { ...(await freshPostgres()), ...(await freshBucket()) };
    const both = await Promise.all([startService({ env }), startService({ env })]);
    const statuses = await Promise.all(
      range(30).flatMap((shard) =>
        both.map(async (instance) => {
          const { status } = await instance.upload(
            "shop",
            sha("a"),
            lcov([shard * 2], [shard * 2 + 1]),
            `shard=${shard}/30`,
          );
          // A read between uploads fills the caches, which the other instance's uploads must outdate.
          if (shard % 10 === 1) await coveredIn(instance);
          return status;
        }),
      ),
    );
    expect(new Set(statuses)).toEqual(new Set([200]));
    for (const instance of both) {
      const { verdict, files } = await instance.json("GET", `shop/commits/${sha("a")}`);
      expect([verdict, files[0].lines]).toEqual([
        "PASS",
        { covered: range(30).map((n) => n * 2), missed: range(30).map((n) => n * 2 + 1) },
      ]);
      expect((await instance.json("GET", `shop/commits/${sha("a")}/uploads`)).total).toBe(30);
    }
  });

  test("with the database down an upload gets 503, and once it is back nothing acknowledged is missing", async () => {
    const relay = await relayTo((await freshPostgres()).DATABASE_URL);
    const service = await startService({ env: { DATABASE_URL: relay.url, ...(await freshBucket()) } });
    const send = async (line: number) => (await service.upload("shop", sha("a"), lcov([line]))).status;
    const acknowledged = [];
    const neverSeen = 1000;
    let line = 0;
    for (const how of ["destroy", "resetAndDestroy"] as const) {
      // It goes down later in each upload, until one gets through.
      for (let messages = 1, status = 503; status !== 200; messages++) {
        relay.goDownAfter(messages, how);
        status = await send(++line);
        expect([200, 503], `${how} after ${messages} messages`).toContain(status);
      }
      acknowledged.push(line);
      relay.goDownAfter(0, how);
      // The first loses its connection, and the others cannot make one.
      const whileDown = [await send(neverSeen), await send(neverSeen), (await service.call("GET", "/healthz")).status];
      expect(whileDown, how).toEqual([503, 503, 503]);
      relay.comeBack();
      expect(await send(++line)).toBe(200);
      acknowledged.push(line);
    }
    const covered = await coveredIn(service);
    expect(covered).toEqual(expect.arrayContaining(acknowledged));
    expect(covered).not.toContain(neverSeen);
    expect(service.output.stderr).not.toContain(new URL(relay.url).password);
    await service.stop();
  });
});
