import { existsSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { proofline } from "../support/cli.ts";
import { git, repository } from "../support/git.ts";
import { lacks } from "../support/needs.ts";
import { lcov, type Started, sha, startService } from "../support/service.ts";
import { fileOf } from "../support/stored.ts";

const PATIENCE = { timeout: 60_000, interval: 50 };
const lacksProc = lacks("Linux's /proc", existsSync(`/proc/self/task/${process.pid}/children`));

function childrenOf({ child: { pid } }: Started): number[] {
  return readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean).map(Number);
}
const hasParser = (pid: number) => /oxc.*\.node/.test(readFileSync(`/proc/${pid}/maps`, "utf8"));

test.skipIf(lacksProc)(
  "source is parsed in another process, whose crash costs the page only its functions",
  async () => {
    const service = await startService();
    const url = repository({ "src/cart.js": "export function total() {}\nexport function discount() {}\n" });
    const tip = git(url, "rev-parse", "HEAD").trim();
    await service.upload("shop", tip, fileOf(3));
    await service.json("PUT", "shop/repository", { body: { url } });
    const files = [{ path: "ucases/src/cart/total_unit.js", content: 'import "./support.js";\n' }];
    const { candidates } = await service.json("POST", "shop/candidates", { body: { branch: "main", sha: tip, files } });
    const page = () => service.call("GET", `/p/shop/review/${candidates[0].id}`);
    expect(await (await page()).text()).toContain("discount");
    await service.call("GET", `/p/shop/commits/${tip}`);
    expect(hasParser(service.child.pid)).toBe(false);

    const [parser] = childrenOf(service).filter(hasParser);
    const { asking } = await stopDuringCall(parser, page);
    process.kill(parser, "SIGSEGV");
    process.kill(parser, "SIGCONT");
    expect((await asking).status).toBe(200);
    expect(await (await page()).text()).toContain("discount");
  },
);

/** Stops the process, and gives the request time to reach it. */
async function stopDuringCall(pid: number, ask: () => Promise<Response>) {
  process.kill(pid, "SIGSTOP");
  const asking = ask();
  await new Promise((resolve) => setTimeout(resolve, 1000));
  return { asking };
}

test.skipIf(lacksProc)("work that never ends holds up no other project, and its commit does not pass", async () => {
  const service = await startService({ env: { PROOFLINE_COMPUTE_SECONDS: "20" } });
  await service.upload("slow", sha("a"), lcov([1]));
  const [light] = childrenOf(service);
  const { asking } = await stopDuringCall(light, () => service.upload("slow", sha("a"), lcov([2])));
  expect((await service.upload("shop", sha("a"), lcov([1]))).status).toBe(200);
  expect((await service.json("GET", `shop/commits/${sha("a")}`)).verdict).toBe("PASS");
  expect(childrenOf(service)).toContain(light);

  expect(await (await asking).json()).toMatchObject({ status: 413, detail: expect.stringContaining("limit of 20 s") });
  expect((await service.json("GET", `slow/commits/${sha("a")}`)).verdict).toBe("INCONCLUSIVE");

  const children = childrenOf(service);
  await service.stop("SIGKILL");
  const isAlive = (pid: number) => existsSync(`/proc/${pid}/fd/0`);
  await vi.waitFor(() => expect(children.filter(isAlive)).toEqual([]), PATIENCE);
});

test("an upload that exhausts the heap is refused, and the service and its store are sound", async () => {
  const service = await startService({ env: { NODE_OPTIONS: "--max-old-space-size=100" } });
  const names = Array.from({ length: 1_500_000 }, (_, at) => `FN:1,f${at}\n`).join("");
  const reply = await service.upload(
    "shop",
    sha("a"),
    gzipSync(`SF:a.c\n${names}DA:1,1\nend_of_record\n`, { level: 1 }),
  );
  expect(await reply.json()).toMatchObject({ status: 413, detail: expect.stringContaining("more memory") });
  expect((await service.upload("shop", sha("b"), fileOf(3))).status).toBe(200);
  const checked = await proofline(["admin", "check", "--data", service.data], { env: { DATABASE_URL: undefined } });
  expect(checked).toMatchObject({ status: 0, stdout: "Checked 3 blobs: nothing is damaged.\n" });
});
