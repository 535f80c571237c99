// Usage: node scripts/bench-service-growth.mjs [evidence|lcov] [COMMITS] [FILES]
// A project's commits, one after another, each with one file changed: what each adds to the store, the service's memory,
// and its pages at the end beside those of a second service that has only the first commits. The two are timed in turn, so
// the machine's load is the same for both. It uses SQLite, or makes two databases on the server that DATABASE_URL names.
// Evidence is as `run` writes it: all the source, three tests for each file with what they ran, and new times in each run.
import { spawn } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { Kysely, sql } from "kysely";
import { hashText } from "../dist/model/hash.js";
import { pack, unpack } from "../dist/model/int-set.js";
import { COLLECTOR_REVISION } from "../dist/model/union.js";
import { readSettings } from "../dist/service/settings.js";
import { postgresDialect } from "../dist/service/store/postgres.js";
import { attachStore } from "../dist/service/store/store.js";
import { outlineJavaScript } from "../dist/source/javascript/outline.js";
import { median } from "./median.mjs";

const KIND = process.argv[2] ?? "evidence";
const COMMITS = Number(process.argv[3] ?? 1000);
const FILES = Number(process.argv[4] ?? 2000);
const FUNCTIONS = 8;
const TESTS = 3;
/** Beside its own file, a test runs a function of so many others. */
const IMPORTS = 4;
const ROUNDS = 7;
/** A page of history takes a few milliseconds, less than reading the CPU time does, so these many are timed together. */
const BURST = 20;
/** Early, but late enough for a page of history to be full. */
const START = Math.min(100, Math.floor(COMMITS / 2));

let seed = 1;
function random() {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}
const below = (count) => Math.floor(random() * count);
const range = (length) => Array.from({ length }, (_, at) => at);
const WORDS = range(2000).map(() => String.fromCharCode(...range(4 + below(6)).map(() => 97 + below(26))));
const word = () => WORDS[below(WORDS.length)];

const statement = () => `  total += ${word()}(${word()}.${word()}, ${below(100)});\n`;
const functionText = (at) =>
  `export function ${word()}${at}(total) {\n${range(11).map(statement).join("")}` +
  `  if (total > ${below(50)}) {\n  ${statement()}  }\n  return total;\n}\n`;

/** Gzip files joined end to end are one gzip file, so what a commit leaves alone is packed once. */
const packed = (text) => gzipSync(text, { level: 1 });

function moduleOf(index, text) {
  const outline = outlineJavaScript(`src/p${index % 40}/m${index}.js`, text);
  const coverable = unpack(outline.lines);
  const linesOf = outline.functions.map(({ line, endLine }) =>
    coverable.filter((each) => each > line && each < endLine && each !== endLine - 3),
  );
  const ran = (own) => own < TESTS;
  const file = {
    ...outline,
    listed: true,
    covered: pack(linesOf.slice(0, TESTS).flat()),
    functions: outline.functions.map((each, own) => ({ ...each, executed: ran(own) })),
  };
  const touches = range(TESTS).map((own) => ({
    file: index,
    lines: pack(linesOf[own]),
    functions: pack([own]),
    branches: "",
  }));
  const covered = new Set(unpack(file.covered));
  const lcov = [
    `SF:${file.path}`,
    ...file.functions.map(({ line, name }) => `FN:${line},${name}`),
    ...file.functions.map(({ executed, name }) => `FNDA:${Number(executed)},${name}`),
    ...coverable.map((line) => `DA:${line},${Number(covered.has(line))}`),
    ...file.branches.map(({ line }, at) => `BRDA:${line},${at >> 1},${at & 1},0`),
    "end_of_record\n",
  ].join("\n");
  const entry = packed(KIND === "lcov" ? lcov : (index > 0 ? "," : "") + JSON.stringify(file));
  return { text, touches, entry, source: packed(`,"${file.hash}":${JSON.stringify(text)}`) };
}

const firstModules = range(FILES).map((index) => moduleOf(index, range(FUNCTIONS).map(functionText).join("")));
const suites = range(FILES).map((index) => {
  const path = `src/p${index % 40}/m${index}.test.js`;
  const names = range(TESTS).map(() => range(6).map(word).join(" "));
  const texts = names.map(() => `expect(${word()}(${below(9)})).toBe(${below(999)})`);
  const text = names.map((name, at) => `test("${name}", () => {\n  ${texts[at]};\n});\n`).join("");
  // A few files are imported by many.
  const others = range(IMPORTS).map(() => Math.floor(FILES * random() ** 3));
  const loaded = [...new Set([index, ...others])].sort((a, b) => a - b);
  return { path, names, texts, text, hash: hashText(text), loaded };
});

/** A new line moves all those below it. */
function changeOneFile(modules) {
  const index = below(FILES);
  modules[index] = moduleOf(index, modules[index].text.replace("(total) {\n", `(total) {\n${statement()}`));
}

const suiteSources = JSON.stringify(Object.fromEntries(suites.map(({ hash, text }) => [hash, text])));
const opening = packed(`{"format":"proofline-evidence","formatVersion":1,"sources":${suiteSources.slice(0, -1)}`);

function evidenceFile(modules, commit) {
  const tests = suites.flatMap(({ path, names, texts, loaded }) =>
    names.map((name, at) => ({
      ...{ file: path, name, repeat: 0, grain: "case", line: at * 3 + 1, outcome: "passed" },
      milliseconds: Math.round(random() ** 3 * 1000) / 10,
      touches: loaded.map((file) => modules[file].touches[at]),
      checks: [{ file: path, line: at * 3 + 2, text: texts[at], count: 1, compares: "values", swallowed: false }],
      ...{ scopes: [], assertions: 1, contacts: [] },
    })),
  );
  const testFiles = suites.map(({ path, hash, loaded }) => ({
    ...{ path, hash, selected: true, loaded: pack(loaded) },
    ...{ replacementChars: [], waivers: [], claims: [] },
  }));
  const rest = {
    ...{ id: "", testFiles, tests, scopes: [], faults: [], notes: [], commit },
    ...{ suite: "default", shard: null, attempt: 1, revision: COLLECTOR_REVISION, tools: ["vitest"] },
    ...{ origin: "run", rules: null },
  };
  return Buffer.concat([
    opening,
    ...modules.map(({ source }) => source),
    packed('},"parts":[{"files":['),
    ...modules.map(({ entry }) => entry),
    packed(`],${JSON.stringify(rest).slice(1)}]}`),
  ]);
}

const CLI = fileURLToPath(new URL("../dist/cli/bin.cjs", import.meta.url));
const TOKEN = randomBytes(16).toString("hex");
const API = "/api/v1/projects/bench";
const { DATABASE_URL } = process.env;
const postgres = DATABASE_URL && new Kysely({ dialect: postgresDialect(DATABASE_URL) });
const shaOf = (number) => createHash("sha1").update(String(number)).digest("hex");

async function serve(service) {
  service.child = spawn(process.execPath, [CLI, "serve", "--port", "0", "--data", service.data], {
    env: service.env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  service.url = /http:\S+/.exec((await once(service.child.stdout, "data"))[0])[0];
}

async function stop({ child }) {
  child.kill();
  await once(child, "exit");
}

/** With a store and a history of its own. */
async function startService() {
  const data = mkdtempSync(join(tmpdir(), "proofline-bench-"));
  const database = `proofline_bench_${randomBytes(4).toString("hex")}`;
  const env = { ...process.env, PROOFLINE_ADMIN_TOKEN: TOKEN, PROOFLINE_S3_URL: "" };
  if (postgres) {
    await sql`create database ${sql.id(database)}`.execute(postgres);
    env.DATABASE_URL = Object.assign(new URL(DATABASE_URL), { pathname: database }).href;
  }
  const service = { data, database, env, modules: [...firstModules], commits: 0, memories: [] };
  process.on("exit", () => {
    service.child?.kill("SIGKILL");
    rmSync(data, { recursive: true, force: true, maxRetries: 3 });
  });
  await serve(service);
  return service;
}

async function call({ url }, path, options) {
  // A connection that is kept would time out while the other service has its turn.
  const headers = { authorization: `Bearer ${TOKEN}`, connection: "close" };
  const reply = await fetch(url + path, { headers, ...options });
  const text = await reply.text();
  if (!reply.ok) throw new Error(`${path} answered ${reply.status}: ${text}`);
  return text;
}

function nextUpload(service) {
  changeOneFile(service.modules);
  service.commits++;
  if (KIND === "lcov") return Buffer.concat(service.modules.map(({ entry }) => entry));
  return evidenceFile(service.modules, shaOf(service.commits));
}

const send = (service, body) =>
  call(service, `${API}/commits/${shaOf(service.commits)}/uploads?branch=main`, { method: "POST", body });

async function checkNewest(service) {
  const [{ verdict, reasons }] = JSON.parse(await call(service, `${API}/commits?limit=1`)).items;
  if (verdict !== "PASS") throw new Error(`A wrong report: ${reasons}`);
}

/** Of the service with its compute processes. */
async function fetchUsage(service) {
  const metrics = await call(service, "/metrics");
  const both = (name) =>
    [...metrics.matchAll(new RegExp(`^(?:process|proofline_compute)_${name} (.*)`, "gm"))].reduce(
      (sum, [, value]) => sum + Number(value),
      0,
    );
  return { cpu: both("cpu_seconds_total") * 1000, memory: both("resident_memory_bytes") / 1e6 };
}

/** In kB. A blob takes whole blocks of the disk. */
async function measureStore({ env, data }) {
  const size = postgres
    ? sql`select pg_database_size(current_database()) as size`
    : sql`select page_count * page_size as size from pragma_page_count(), pragma_page_size()`;
  const { db } = await attachStore(readSettings(env, data));
  const { rows } = await size.execute(db).finally(() => db.destroy());
  const files = readdirSync(join(data, "blobs"), { recursive: true }).map((path) =>
    statSync(join(data, "blobs", path)),
  );
  const blobs = files.reduce((sum, file) => sum + (file.isFile() ? file.blocks * 512 : 0), 0);
  return { database: rows[0].size / 1e3, blobs: blobs / 1e3 };
}

/** Up to a number of commits. Each is analysed while the next is read, as where CI is busy. */
async function grow(service, commits) {
  while (service.commits < commits) {
    const body = nextUpload(service);
    await Promise.all([service.commits > 1 && checkNewest(service), send(service, body)]);
    service.memories.push((await fetchUsage(service)).memory);
    if (service.commits % 50 > 0) continue;
    console.error(`commit ${service.commits}: ${whole(median(service.memories.slice(-50)))} MB`);
  }
  await checkNewest(service);
}

const whole = (value) => value.toFixed(0);
const grown = await startService();
const firstBody = nextUpload(grown);
const megabytes = (gunzipSync(firstBody).length / 1e6).toFixed(1);
console.log(`${KIND}, ${FILES} files, ${postgres ? "PostgreSQL" : "SQLite"}: an upload unpacks to ${megabytes} MB`);
await send(grown, firstBody);
await checkNewest(grown);
const first = { ...(await measureStore(grown)), ...(await fetchUsage(grown)) };
await grow(grown, COMMITS - START);
const young = await startService();
await Promise.all([grow(grown, COMMITS), grow(young, START)]);

const last = { ...(await measureStore(grown)), ...(await fetchUsage(grown)) };
const each = (key) => (last[key] - first[key]) / (COMMITS - 1);
console.log(`the first commit's blobs take ${whole(first.blobs)} kB`);
console.log(
  `each of ${COMMITS - 1} more adds ${whole(each("blobs") + each("database"))} kB ` +
    `(${whole(each("blobs"))} in blobs, ${whole(each("database"))} in the database), and takes ${whole(each("cpu"))} ms CPU`,
);
const { memories } = grown;
const fifths = range(5).map((at) =>
  median(memories.slice((memories.length * at) / 5, (memories.length * (at + 1)) / 5)),
);
console.log(
  `memory in each fifth of the commits: ${fifths.map(whole).join(", ")} MB; ${whole(Math.max(...memories))} MB at most`,
);

const times = new Map();
async function time(service, name, act, count = 1) {
  const before = await fetchUsage(service);
  const began = performance.now();
  for (const _ of range(count)) await act();
  const wall = (performance.now() - began) / count;
  const { cpu } = await fetchUsage(service);
  times.set(name, [...(times.get(name) ?? []), { service, wall, cpu: (cpu - before.cpu) / count }]);
}
const timePage = (service, name, path, count) => time(service, name, () => call(service, `/p/bench${path}`), count);
/** Each goes first in every other round. */
const turns = (rounds) => range(rounds).flatMap((round) => (round % 2 ? [young, grown] : [grown, young]));

for (const service of turns(ROUNDS)) {
  const body = nextUpload(service);
  await time(service, "an upload, until its verdict is listed", () =>
    send(service, body).then(() => checkNewest(service)),
  );
  await timePage(service, "a new commit's page", `/commits/${shaOf(service.commits)}`);
}
for (const service of turns(ROUNDS * 3)) {
  await timePage(service, "history of tests", "/tests", 3);
  await timePage(service, "history", "", BURST);
}
for (const service of turns(ROUNDS)) {
  await stop(service);
  await serve(service);
  await timePage(service, "a commit's page after a restart", `/commits/${shaOf(service.commits)}`);
}
for (const [name, all] of times) {
  const middle = (service, key) => median(all.flatMap((turn) => (turn.service === service ? turn[key] : [])));
  const ratio = (key) => (middle(grown, key) / middle(young, key)).toFixed(2);
  console.log(
    `${name}: ${whole(middle(grown, "wall"))} ms; ` +
      `${ratio("wall")}x the time and ${ratio("cpu")}x the CPU of a service with ${START} commits`,
  );
}

for (const service of [grown, young]) {
  await stop(service);
  if (postgres) await sql`drop database ${sql.id(service.database)} with (force)`.execute(postgres);
}
process.exit(0);
