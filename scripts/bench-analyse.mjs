// Times `analyse` on made-up evidence, beside JSON.parse of the same evidence: the least that any reader must spend.
// Run `npm run build` first. Each shape is also run at a quarter of its size, to show that the cost is linear.
import { analyse } from "../dist/analyse/analyse.js";
import { pack } from "../dist/model/int-set.js";
import { evidenceOf } from "../dist/model/union.js";

let seed = 1;
function below(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const bodyOf = (own) => times(8, (step) => own * 10 + 2 + step);

function fileOf(index, count, { listed = true, functionsFrom = "source" } = {}) {
  const functions = times(count, (own) => ({
    name: `f${own}`,
    line: own * 10 + 1,
    endLine: own * 10 + 10,
    bodyLine: own * 10 + 2,
    canThrow: false,
    executed: listed && own % 3 > 0,
  }));
  return {
    path: `src/part${index % 40}/file${index}.ts`,
    hash: `${index}`,
    listed,
    lines: pack(functions.flatMap((_, own) => bodyOf(own))),
    covered: pack(functions.flatMap(({ executed }, own) => (executed ? bodyOf(own) : []))),
    loaded: "",
    functionsFrom,
    functions,
    branches: times(count * 2, (at) => ({
      line: (at >> 1) * 10 + 3,
      key: `4:${at % 2}`,
      taken: listed && at % 2 === 0,
    })),
  };
}

function testOf(index, files) {
  const target = index % files;
  const touched = [...new Set([target, ...times(19, () => below(files))])].sort((a, b) => a - b);
  return {
    file: `ucases/src/part${target % 40}/file${target}/f1_unit.ts`,
    name: `case ${index}`,
    repeat: 0,
    grain: "case",
    line: index,
    outcome: "passed",
    touches: touched.map((file) => ({
      file,
      lines: pack(bodyOf(1)),
      functions: pack([1, below(10)]),
      branches: pack([2]),
    })),
    scopes: [],
    assertions: index % 20 === 0 ? 0 : 1,
    checks: [],
    contacts: [],
  };
}

const EMPTY = { suite: "default", shard: null, attempt: 1, tools: [], rules: null, scopes: [], faults: [], notes: [] };

function run(files, tests, shards) {
  const all = times(tests, (index) => testOf(index, files));
  return times(shards, (at) => ({
    ...EMPTY,
    id: `${at}`,
    origin: "run",
    shard: { index: at + 1, count: shards },
    files: times(files, (index) => fileOf(index, 10)),
    tests: all.filter((_, index) => index % shards === at),
    testFiles: [],
  }));
}

function coverage(count) {
  const files = times(count, (index) => [
    fileOf(index, 20, { functionsFrom: "input" }),
    fileOf(index, 20, { listed: false }),
  ]);
  return [{ ...EMPTY, id: "0", origin: "input", files: files.flat(), tests: [], testFiles: [] }];
}

function measure(work) {
  const rounds = times(3, () => {
    const cpu = process.cpuUsage();
    const start = performance.now();
    work();
    const { user, system } = process.cpuUsage(cpu);
    return { cpu: (user + system) / 1000, wall: performance.now() - start };
  });
  return rounds.sort((a, b) => a.cpu - b.cpu)[1];
}

const SHAPES = {
  "20,000 tests, each in 20 of 5,000 files": (scale) => run(5000 * scale, 20_000 * scale, 1),
  "the same in 4 shards": (scale) => run(5000 * scale, 20_000 * scale, 4),
  "a coverage file of 1,000 files, 20,000 functions": (scale) => coverage(1000 * scale),
};

for (const [name, partsAt] of Object.entries(SHAPES)) {
  const [quarter, whole] = [0.25, 1].map((scale) => evidenceOf(partsAt(scale)));
  const text = JSON.stringify(whole);
  const [ours, small, peer] = [() => analyse(whole), () => analyse(quarter), () => JSON.parse(text)].map(measure);
  console.log(
    `${name}: ${ours.wall.toFixed(0)} ms wall, ${ours.cpu.toFixed(0)} ms CPU; ` +
      `${(ours.cpu / peer.cpu).toFixed(1)}x JSON.parse; ${(ours.cpu / small.cpu).toFixed(1)}x a quarter of the size`,
  );
}
