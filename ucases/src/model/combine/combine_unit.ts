import fc from "fast-check";
import { expect, test } from "vitest";
import { combine } from "../../../../src/model/combine.ts";
import { rulesSchema } from "../../../../src/model/config.ts";
import { pack, unpack } from "../../../../src/model/int-set.ts";
import { union } from "../../../../src/model/union.ts";
import { OUTCOMES } from "../../../../src/model/words.ts";
import { CART, evidence, listed, reportFrom, source, TOTAL } from "../../../support/facts.ts";

const input = (...files) => ({ origin: "input", files });
const lineSet = fc.uniqueArray(fc.integer({ min: 1, max: 40 }), { maxLength: 8 });
const branch = fc.record({
  line: fc.constantFrom(11, 21),
  key: fc.constantFrom("4:0", "4:1", "#0.0", "#0.1", "#1.0", "~0"),
  taken: fc.boolean(),
});
const branches = fc.uniqueArray(branch, { selector: ({ line, key }) => line + key });
const foreign = fc
  .tuple(fc.constantFrom("src/cart.ts", "b.c"), lineSet, lineSet, branches)
  .map(([path, hit, missed, branches]) => input(listed(path, hit, missed, { branches })));
const own = fc.record({
  attempt: fc.constantFrom(1, 2),
  shard: fc.constantFrom({ index: 1, count: 2 }, { index: 2, count: 2 }),
  tests: fc.uniqueArray(
    fc.record({
      file: fc.constant(TOTAL),
      name: fc.constantFrom("a", "b", "c"),
      outcome: fc.constantFrom(...OUTCOMES),
      calls: fc.subarray(["total", "discount"]),
    }),
    { selector: ({ name }) => name },
  ),
});
const pieces = fc.array(
  fc.oneof(foreign, own).map((sketch) => evidence(sketch)),
  { maxLength: 6 },
);
const factsOf = ({ parts, ...facts }) => facts;

test("order, grouping and repeats change nothing", () => {
  fc.assert(
    fc.property(pieces, fc.nat(6), (all, cut) => {
      const whole = combine(union(all));
      expect(combine(union([union(all.slice(cut)), union(all.slice(0, cut)), ...all]))).toEqual(whole);
      const parts = all.flatMap((each) => each.parts).reverse();
      expect(factsOf(combine({ ...union([]), parts: [...parts, ...parts] }))).toEqual(factsOf(whole));
    }),
    { seed: 3 },
  );
});

test("takes every line that any input lists, a hit anywhere wins, and no line gains branches", () => {
  fc.assert(
    fc.property(fc.array(foreign, { minLength: 1, maxLength: 5 }), (sketches) => {
      for (const file of combine(evidence(...sketches)).files) {
        const inputs = sketches.flatMap(({ files }) => files).filter(({ path }) => path === file.path);
        expect(file.lines).toBe(pack(inputs.flatMap(({ lines }) => unpack(lines))));
        expect(file.covered).toBe(pack(inputs.flatMap(({ covered }) => unpack(covered))));
        const count = ({ branches }) => branches.filter(({ line }) => line === 11).length;
        expect(count(file)).toBeLessThanOrEqual(Math.max(...inputs.map(count)));
      }
    }),
    { seed: 4 },
  );
});

test("unites branches by place, by order where shards number them differently, and by count across formats", () => {
  const arms = (taken) =>
    input(
      listed("a.js", [1], [], { branches: Object.entries(taken).map(([key, taken]) => ({ line: 1, key, taken })) }),
    );
  const takenOf = (...all) => combine(evidence(...all.map(arms))).files[0].branches.map(({ taken }) => taken);
  expect(takenOf({ "4:0": true, "4:1": false, "9:0": false }, { "9:0": true })).toEqual([true, false, true]);
  expect(takenOf({ "#3.0": true, "#4.0": false }, { "#4.0": true, "#5.0": false })).toEqual([true, false]);
  expect(takenOf({ "4:0": false, "4:1": true }, { "~0": true, "~1": false })).toEqual([false, true]);
  expect(takenOf({ "4:0": false, "4:1": true, "~0": true, "~1": true })).toEqual([true, true]);
});

test("keeps each test's work on the right file when parts list files in another order", () => {
  const tax = source("src/a-tax.ts", ["rate"]);
  const facts = combine(
    evidence(
      {
        files: [CART, tax],
        tests: [{ file: "a.test.ts", scopes: { hook: ["rate"] } }],
        testFiles: [{ path: "a.test.ts", loaded: pack([1]) }],
      },
      { files: [tax, CART], tests: [{ file: "b.test.ts", calls: ["discount"], scopes: { hook: ["total"] } }] },
    ),
  );
  const names = (touches) =>
    touches.map(({ file, functions }) => facts.files[file].functions[unpack(functions)[0]].name);
  expect(facts.tests.map(({ touches, scopes }) => [names(touches), names(facts.scopes[scopes[0]].touches)])).toEqual([
    [[], ["rate"]],
    [["discount"], ["total"]],
  ]);
  expect(unpack(facts.testFiles[0].loaded)).toEqual([0]);
});

test("counts only the highest attempt of a shard, and calls a test that then passed flaky", () => {
  const attempt = (attempt, outcome, calls, commit = "abc") => ({
    attempt,
    commit,
    tests: [{ file: TOTAL, outcome, calls }],
  });
  const facts = combine(evidence(attempt(1, "failed", ["discount"]), attempt(2, "passed", ["total"])));
  expect(facts.tests).toMatchObject([{ outcome: "passed", flaky: true }]);
  expect(unpack(facts.files[0].covered)).toEqual([1, 11]);
  expect(combine(evidence(attempt(1, "failed", []), attempt(2, "passed", [], "def"))).tests[0].flaky).toBeUndefined();
});

test.each([
  ["passed", "failed", "failed"],
  ["passed", "no-result", "no-result"],
  ["skipped", "passed", "passed"],
  [null, "passed", "passed"],
])("a test that is %s in one suite and %s in another is %s", (first, second, outcome) => {
  const sketches = [first, second].map((each, at) => ({ suite: `s${at}`, tests: [{ file: TOTAL, outcome: each }] }));
  expect(combine(evidence(...sketches)).tests).toMatchObject([{ outcome }]);
});

test("a placeholder and the inventory add no lines to a measurement", () => {
  const placeholder = listed("src/cart.ts", [], [1, 2, 3, 4], { listed: false });
  expect(
    unpack(combine(evidence(input(placeholder), input(listed("src/cart.ts", [2], [3]), CART))).files[0].lines),
  ).toEqual([2, 3]);
  expect(combine(evidence(input(placeholder, CART))).files[0]).toMatchObject({ listed: false, lines: CART.lines });
});

test("refuses to blend versions of a file, by hash or by an input's stamp, and accuses no test for it", () => {
  const run = (hash) => ({ suite: hash, files: [{ ...CART, hash }], tests: [{ file: TOTAL, calls: ["total"] }] });
  const stamped = (VER) => input(listed("src/cart.ts", [1], [], { stamps: { VER } }));
  for (const sketches of [
    [run("v1"), run("v2")],
    [stamped("1"), stamped("2")],
  ]) {
    expect(combine(evidence(...sketches))).toMatchObject({
      files: [{ covered: "" }],
      faults: [{ kind: "source", file: "src/cart.ts" }],
    });
    expect(reportFrom(sketches)).toMatchObject({ verdict: "INCONCLUSIVE", files: [{ state: "collection-failed" }] });
  }
});

test("lets the checkout move on after a run", () => {
  const facts = combine(
    evidence({ tests: [{ file: TOTAL, calls: ["total"] }] }, input(source("src/cart.ts", ["renamed"], { hash: "v2" }))),
  );
  expect([facts.faults, facts.files[0].hash, facts.files[0].functions[0].name]).toEqual([[], "v1", "total"]);
});

test("maps an input's functions onto the source's, and takes no first or last line as a call", () => {
  const functions = [
    { name: "(script)", line: 10, endLine: 99, executed: true },
    { name: "(anonymous_3)", line: 22, endLine: null, executed: true },
  ];
  const [file] = combine(evidence(input(listed("src/cart.ts", [10, 13, 31], [11, 21], { functions }), CART))).files;
  expect(file.functions.map(({ name, executed }) => [name, executed])).toEqual([
    ["total", false],
    ["discount", true],
    ["checkPrice", true],
  ]);
});

test("without the source, makes one function of two formats' names, and folds closures into it", () => {
  const of = (...functions) => input(listed("a.js", [], [2], { functions }));
  const facts = combine(
    evidence(
      of(
        { name: "(anonymous_0)", line: 1, endLine: 9, executed: false },
        { name: "inner", line: 3, endLine: 5, executed: false },
      ),
      of({ name: "total", line: 1, endLine: null, executed: true }),
    ),
  );
  expect(facts.files[0].functions).toEqual([{ name: "total", line: 1, endLine: 9, executed: true }]);
});

test("holds parts that disagree to the strictest rules", () => {
  const under = (config) => ({ rules: rulesSchema.parse(config) });
  const { rules } = combine(
    evidence(
      under({ thresholds: { project: 10 }, findings: { orphan: "off" } }),
      under({ thresholds: { project: 80 }, findings: { tautology: "block" } }),
    ),
  );
  expect([rules.thresholds, rules.findings]).toEqual([{ project: 80 }, { tautology: "block" }]);
});

test("keeps apart namesakes on one line when shards are merged", () => {
  const shard = (index, ran) => {
    const functions = ran.map((executed) => ({ name: "Cart.size", line: 1, endLine: 1, executed }));
    return { shard: { index, count: 2 }, files: [source("a.ts", [], { listed: true, functions })] };
  };
  const [file] = combine(evidence(shard(1, [false, true]), shard(2, [false, false]))).files;
  expect(file.functions.map(({ executed }) => executed)).toEqual([false, true]);
});
