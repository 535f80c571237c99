import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, execute, proofline } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";

const watchdog = (flags: string[], script: string, input?: string) =>
  proofline(["watchdog", "--diagnostics", join(scratch(), "saved.txt"), ...flags, "--", "sh", "-c", script], { input });

test("input and output pass through, and the child's code is said to be its own", async () => {
  const { status, stdout, stderr } = await watchdog(["--cap", "1e9"], "cat; printf oops >&2; exit 124", "hello");
  expect([status, stdout, stderr]).toEqual([
    124,
    "hello",
    "oops\nproofline watchdog: exit 124 is the child's own code\n",
  ]);
});

test("the cap ends a command that keeps talking, and silence is a stall", async () => {
  const capped = await watchdog(["--cap", "0.5", "--stall", "200"], "while :; do echo on; sleep 0.1; done");
  expect([capped.status, capped.stderr]).toEqual([124, expect.stringMatching(/watchdog's own code: the time cap/)]);
  expect((await watchdog(["--stall", "0.3"], "sleep 200")).status).toBe(125);
});

test("a signal saves diagnostics, then ends the whole tree, even a daemon that ignores SIGTERM", async () => {
  const daemon = "process.on('SIGTERM', () => {}); console.log(process.pid); setTimeout(() => {}, 200_000);";
  const root = scratch({
    "daemon.cjs": daemon,
    "start.cjs": `require("child_process").fork("daemon.cjs", { detached: true }); setTimeout(() => {}, 200_000);`,
  });
  const args = [CLI, "watchdog", "--diagnostics", "saved.txt", "--", process.execPath, "start.cjs"];
  const child = spawn(process.execPath, args, { cwd: root });
  const pid = String(await once(child.stdout, "data")).trim();
  child.kill("SIGTERM");
  expect(await once(child, "exit")).toEqual([143, null]);
  expect(readFileSync(join(root, "saved.txt"), "utf8")).toMatch(
    new RegExp(`\\n  ${pid} .*daemon.cjs[\\s\\S]*Last output:\\n${pid}`),
  );
  expect((await execute("ps", ["-o", "state=", "-p", pid])).stdout.trim()).toMatch(/^Z?$/);
});

test("what a command leaves in the background does not keep the watchdog waiting", async () => {
  const { status, stdout } = await watchdog([], "sleep 1000 & echo $!");
  expect([status, (await execute("ps", ["-o", "state=", "-p", stdout.trim()])).stdout.replace(/Z|\s/g, "")]).toEqual([
    0,
    "",
  ]);
});

test("bad usage exits 2, and a command that does not exist 127", async () => {
  const all = [[], ["--cap", "0", "--", "true"], ["--", join(scratch(), "absent")]];
  const finished = await Promise.all(all.map((args) => proofline(["watchdog", ...args])));
  expect(finished.map(({ status }) => status)).toEqual([2, 2, 127]);
});
