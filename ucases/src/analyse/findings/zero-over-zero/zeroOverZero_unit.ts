import { expect, test } from "vitest";
import { pack } from "../../../../../src/model/int-set.ts";
import { CONTACTS } from "../../../../../src/model/test-evidence.ts";
import { accusedOf, byLines, listed, raisedAs, source, TOTAL } from "../../../../support/facts.ts";

test("blocks in an owner file and warns elsewhere", () => {
  const raised = raisedAs("zero-over-zero", {
    tests: [{ file: TOTAL }, { file: "src/cart.test.ts" }, { file: TOTAL, calls: ["total"] }],
  });
  expect(raised.map(({ file, level }) => [file, level])).toEqual([
    [TOTAL, "block"],
    ["src/cart.test.ts", "warn"],
  ]);
});

test("counts work in hooks, describe bodies and overlapping tests, but not at the top of the file", () => {
  const tests = (["hook", "describe", "widened", "file"] as const).map((kind) => ({
    file: TOTAL,
    name: kind,
    scopes: { [kind]: ["total"] },
  }));
  expect(accusedOf("zero-over-zero", { tests })).toEqual(["file"]);
});

test("accuses no test that made contact, did not pass, or was not seen whole", () => {
  const tests = [
    ...CONTACTS.map((contact) => ({ contacts: [contact] })),
    ...["failed", "skipped", "no-result"].map((outcome) => ({ outcome })),
    { contacts: null },
    { touches: null },
  ];
  expect(raisedAs("zero-over-zero", { tests: tests.map((each) => ({ file: TOTAL, ...each })) })).toEqual([]);
});

test("accuses no test that may have run a source that could not be measured", () => {
  const tests = [
    { file: "ucases/src/odd/f_unit.ts", name: "owns it" },
    { file: "a.test.ts", name: "loads it" },
    { file: "b.test.ts", name: "may load it" },
    { file: "c.test.ts", name: "does not load it" },
  ];
  const testFiles = [
    { path: "a.test.ts", loaded: pack([0]) },
    { path: "b.test.ts", loaded: null },
  ];
  const faults = [{ kind: "source", file: "src/odd.ts", message: "Cannot parse." }];
  expect(accusedOf("zero-over-zero", { files: [source("src/odd.ts", [])], tests, testFiles, faults })).toEqual([
    "does not load it",
  ]);
});

test("clears a test that works in one of its projects, and keeps namesakes apart", () => {
  const tests = [
    { file: TOTAL, name: "a", project: "node" },
    { file: TOTAL, name: "a", project: "dom", calls: ["total"] },
    { file: TOTAL, name: "b", calls: ["total"] },
    { file: TOTAL, name: "b", repeat: 1, line: 40 },
  ];
  expect(raisedAs("zero-over-zero", { tests }).map(({ line }) => line)).toEqual([40]);
});

const LUA = "ucases/src/cart/total_unit.lua";
const outline = source("src/cart.lua", ["total"]);
const hitting = (lines, extra = {}, parsed = outline) => ({
  origin: "input",
  files: [listed("src/cart.lua", lines, [11, 12]), parsed],
  tests: [byLines(LUA, lines, extra)],
});

test("sees that an owner file only loaded its module, and blocks once it is known to have passed", () => {
  const levels = (...parts) => raisedAs("zero-over-zero", parts).map(({ level }) => level);
  const junit = (outcome) => ({
    origin: "input",
    files: [],
    tests: [{ file: LUA, outcome, touches: null, contacts: null }],
  });
  expect(levels(hitting([1, 10, 13], { outcome: "passed" }))).toEqual(["block"]);
  expect(levels(hitting([1, 10, 13]))).toEqual(["warn"]);
  expect(levels(hitting([1, 10, 13]), junit("passed"))).toEqual(["block"]);
  expect(levels(hitting([1, 10, 13]), junit("skipped"))).toEqual([]);
  expect(levels(hitting([1, 10, 11], { outcome: "passed" }))).toEqual([]);
});

test("says nothing where lines cannot tell a call of a one-line function from loading", () => {
  const oneLiner = { ...outline, functions: [{ name: "total", line: 10, endLine: 10, executed: false }] };
  expect(raisedAs("zero-over-zero", hitting([10], { outcome: "passed" }, oneLiner))).toEqual([]);
});
