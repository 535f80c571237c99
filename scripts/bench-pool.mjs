// What the pool adds to a job: from sending a candidate to its facts being ready, against `proofline run` on the same
// file in a checkout. They take turns, so that a busy machine slows both alike. Caches are warm: the commit is on the
// worker, its dependencies are installed, and its suite has run. With DATABASE_URL set to an empty database, the
// queue is pg-boss. Run `npm run build` first. Exits 1 if the pool adds over a second.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { installed } from "./installed.mjs";
import { median } from "./median.mjs";

const ROUNDS = Number(process.argv[2] ?? 9);
const SOURCE_FILES = 200;
const CANDIDATE = "ucases/src/m1/f1_unit.js";
const TOKEN = "benchmark-admin-token-0123456789";
const manifest = new URL("../package.json", import.meta.url);
const CLI = fileURLToPath(new URL(JSON.parse(readFileSync(manifest, "utf8")).bin.proofline, manifest));
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "proofline-bench-")));
const root = join(scratch, "project");
const remote = join(scratch, "remote.git");
const env = { PATH: process.env.PATH, CI: "true" };
const children = [];

function write(path, text) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}

function testFor(n, round) {
  return `import { expect, test } from "vitest";\nimport { f${n} } from "../../../src/m${n}.js";
test("adds ${round}", () => expect(f${n}(${round})).toBe(${round + n}));\n`;
}

function makeProject() {
  const modules = join(installed("vitest@4"), "node_modules");
  for (let n = 0; n < SOURCE_FILES; n++) write(`src/m${n}.js`, `export function f${n}(x) {\n  return x + ${n};\n}\n`);
  write("ucases/src/m0/f0_unit.js", testFor(0, 0));
  write("package.json", '{ "type": "module" }');
  write(".gitignore", "node_modules\nreports\n");
  write("vitest.config.js", 'export default { test: { include: ["ucases/**/*_unit.js"] } };');
  write("proofline.config.json", JSON.stringify({ runner: "vitest", setup: `ln -s ${modules} node_modules` }));
  symlinkSync(modules, join(root, "node_modules"));
  const identity = ["-c", "user.name=Benchmark", "-c", "user.email=bench@example.invalid"];
  for (const args of [
    ["init", "-qb", "main"],
    ["add", "."],
    ["commit", "-qm", "Start"],
    ["clone", "-q", "--bare", ".", remote],
  ]) {
    execFileSync("git", [...identity, ...args], { cwd: root });
  }
}

async function start(args, more) {
  const child = spawn(process.execPath, [CLI, ...args], {
    env: { ...env, ...more },
    stdio: ["ignore", "pipe", "ignore"],
  });
  children.push({ child, closed: once(child, "close") });
  const [line] = await Promise.race([once(child.stdout, "data"), children.at(-1).closed]);
  if (child.exitCode !== null) throw new Error(`proofline ${args[0]} exited ${child.exitCode}.`);
  return String(line);
}

/** Of this process's ended children, and of the service and the worker with theirs. Zero where there is no /proc. */
function cpuSeconds() {
  const ticks = (pid, from) => {
    const stat = existsSync(`/proc/${pid}`) ? readFileSync(`/proc/${pid}/stat`, "utf8").replace(/.*\) /s, "") : "";
    return stat
      .split(" ")
      .slice(from, 15)
      .reduce((sum, field) => sum + Number(field), 0);
  };
  return children.reduce((sum, { child }) => sum + ticks(child.pid, 11), ticks(process.pid, 13)) / 100;
}

async function timed(work) {
  const began = performance.now();
  const cpu = cpuSeconds();
  await work();
  return { wall: (performance.now() - began) / 1000, cpu: cpuSeconds() - cpu };
}

async function measure() {
  makeProject();
  const settings = { PROOFLINE_ADMIN_TOKEN: TOKEN, DATABASE_URL: process.env.DATABASE_URL };
  const url = /http\S+/.exec(await start(["serve", "--port", "0", "--data", join(scratch, "data")], settings))[0];
  async function call(method, path, body) {
    const headers = { authorization: `Bearer ${TOKEN}` };
    const reply = await fetch(`${url}/api/v1/projects/bench/${path}`, { method, headers, body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(await reply.text());
    return reply.json();
  }
  // One run and no mutants, as the local side does no more.
  await call("PUT", "repository", { url: remote, runCandidates: true, runs: 1, mutate: false });
  const { token } = await call("POST", "tokens", { name: "bench", scopes: ["worker"] });
  await start(["worker", "--url", url], { PROOFLINE_TOKEN: token });

  async function inPool(content) {
    let [candidate] = (await call("POST", "candidates", { files: [{ path: CANDIDATE, content }] })).candidates;
    while (candidate.state !== "in-review")
      candidate = await sleep(100).then(() => call("GET", `candidates/${candidate.id}`));
    if (candidate.facts?.outcome !== "passed") throw new Error(`The re-run did not pass: ${JSON.stringify(candidate)}`);
  }

  const rounds = [];
  for (let round = 0; round <= ROUNDS; round++) {
    write(CANDIDATE, testFor(1, round));
    const local = await timed(() =>
      execFileSync(process.execPath, [CLI, "run", "--", CANDIDATE], { cwd: root, env, stdio: "pipe" }),
    );
    const pool = await timed(() => inPool(testFor(1, round)));
    if (round > 0) rounds.push({ local, pool });
  }
  return rounds;
}

try {
  const rounds = await measure();
  const medianOf = (pick) => median(rounds.map(pick));
  const added = (kind) => medianOf(({ local, pool }) => pool[kind] - local[kind]);
  console.log(
    `Medians of ${ROUNDS} rounds, ${SOURCE_FILES} source files, on ${process.env.DATABASE_URL ? "PostgreSQL" : "SQLite"}`,
  );
  for (const kind of ["wall", "cpu"]) {
    const local = medianOf((round) => round.local[kind]);
    const pool = medianOf((round) => round.pool[kind]);
    const sides = `local ${local.toFixed(2)} s, pool ${pool.toFixed(2)} s`;
    console.log(`${kind.padEnd(4)}  ${sides}, added ${added(kind).toFixed(2)} s (${(pool / local).toFixed(2)}×)`);
  }
  if (added("wall") > 1) process.exitCode = 1;
} finally {
  for (const { child, closed } of children.reverse()) {
    child.kill();
    await closed;
  }
  rmSync(scratch, { recursive: true, force: true });
}
