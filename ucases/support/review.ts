import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { afterAll, vi } from "vitest";
import { encodeEvidence } from "../../src/formats/evidence-file.ts";
import type { Evidence } from "../../src/model/evidence.ts";
import { advanceCandidates } from "../../src/service/review/advance.ts";
import { CLI, userEnvironment } from "./cli.ts";
import { commit, git, repository } from "./git.ts";
import { scratch } from "./scratch.ts";
import { type Calls, localService } from "./service.ts";

// These tests start git hundreds of times, which a busy machine makes slow. The limit only ends a hang.
vi.setConfig({ testTimeout: 600_000 });

export const CART_TEXT = `export function total(prices) {
  return prices.reduce((sum, price) => sum + price, 0);
}

export function discount(price, member) {
  if (member) {
    return price - 10;
  }
  return price;
}
`;

/** A bare repository with these branches, and a clone to change it from. */
export function remote(files: Record<string, string> = { "src/cart.js": CART_TEXT }, branches = ["main"]) {
  const clone = repository(files);
  const url = join(scratch(), "remote.git");
  git(clone, "init", "--quiet", "--bare", url);
  git(clone, "push", "--quiet", url, ...branches.map((branch) => `HEAD:refs/heads/${branch}`));
  return {
    url,
    clone,
    first: git(clone, "rev-parse", "HEAD"),
    /** Someone else's commit, on top of what the branch is now. `change` may do what files cannot say. */
    push(files: Record<string, string>, branch = "main", change = () => {}): string {
      git(clone, "fetch", "--quiet", url, branch);
      git(clone, "reset", "--quiet", "--hard", "FETCH_HEAD");
      change();
      const sha = commit(clone, files);
      git(clone, "push", "--quiet", url, `HEAD:refs/heads/${branch}`);
      return sha;
    },
    commits: (branch = "main"): number => Number(git(url, "rev-list", "--count", branch)),
    show: (path: string, branch = "main"): string => `${git(url, "show", `${branch}:${path}`)}\n`,
  };
}

/** Waits for what `look` finds. The limit only ends a hang. */
export function eventually<Found>(
  look: () => Found | Promise<Found>,
): Promise<Exclude<Found, false | undefined | null>> {
  return vi.waitUntil(look, { timeout: 500_000, interval: 100 }) as never;
}

export function reaches(calls: Calls, project: string, id: string, ...states: string[]) {
  return eventually(async () => {
    const candidate = await calls.json("GET", `${project}/candidates/${id}`);
    return states.includes(candidate.state) && candidate;
  });
}

/** The in-process service with project `shop` on a repository, and the calls that its users and workers make. */
export async function desk(settings: object = {}, repo = remote(), env = {}) {
  const local = await localService(env);
  const { json, call, service } = local;
  await json("PUT", "shop/repository", { body: { url: repo.url, ...settings } });
  const get = (id: string) => json("GET", `shop/candidates/${id}`);
  const asWorker = (job: { id: string; lease: string }, method: string, path: string, body?: unknown) =>
    call(method, `/api/v1/pool/jobs/${job.id}/${path}?lease=${job.lease}`, { body });
  return {
    ...local,
    repo,
    get,
    asWorker,
    /** Takes it as far as it goes without a worker. */
    async submit(path: string, content = "test();\n", more = {}) {
      const { candidates } = await json("POST", "shop/candidates", { body: { files: [{ path, content }], ...more } });
      await advanceCandidates(service);
      return get(candidates[0].id);
    },
    decide: (
      { id, version }: { id: string; version: number },
      body: object = { decision: "approve" },
      token?: string,
    ) => call("POST", "shop/decisions", { body: { candidates: [{ id, version }], ...body }, token }),
    claim: (token?: string, name = "w", slots = 1) =>
      json("POST", "/api/v1/pool/claims", { token, body: { id: name, name, slots } }),
    answer: (job: { id: string; lease: string }, evidence: Evidence) =>
      asWorker(job, "PUT", "evidence", encodeEvidence(evidence)),
  };
}

const workers: (() => Promise<unknown>)[] = [];
afterAll(() => Promise.all(workers.splice(0).map((stop) => stop())), 60_000);

/** `proofline worker`, ended with the test file. */
export function startWorker(url: string, token: string, args: string[] = [], env = {}) {
  const child = spawn(process.execPath, [CLI, "worker", "--url", url, "--cache", scratch(), ...args], {
    env: userEnvironment({ PROOFLINE_TOKEN: token, ...env }),
  });
  const closed = once(child, "close");
  const worker = {
    output: "",
    closed: closed.then(() => child.exitCode),
    stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return worker.closed;
    },
  };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      worker.output += chunk;
    });
  }
  workers.push(() => worker.stop());
  return worker;
}
