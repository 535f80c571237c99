import { transformSync } from "esbuild";
import fc from "fast-check";
import { expect, test } from "vitest";
import { callTree } from "../../../../../site/data/call-tree.ts";
import { callsOf } from "../../../../../site/data/calls.ts";
import { checkTree } from "../../../../../site/data/check-tree.ts";
import { withoutProbes } from "../../../../../src/collect/probe/source-text.ts";
import { asyncPrograms, runAsync, runTraced } from "../../../../support/async-programs.ts";
import { withProbes } from "../../../../support/programs.ts";

test("any async program gives its known call tree, and does the same in the same turns as untraced", async () => {
  await fc.assert(
    fc.asyncProperty(asyncPrograms, async ({ text, edges: known }) => {
      const plain = await runAsync(text, "drop(f0())");
      const { said, trace, edges } = await runTraced(text, "drop(f0())");
      expect(said).toEqual(plain);
      expect(edges.filter((edge) => !known.has(edge))).toEqual([]);
      const called = edges.map((edge) => edge.replace(/.*[>~]/, "")).filter((name) => !name.includes("›"));
      expect(called).toEqual(plain.filter((word) => /^(f\d+|last)$/.test(`${word}`)));
      expect(checkTree(callTree(callsOf(trace)), trace)).toEqual([]);
      expect(withoutProbes(withProbes(text, { trace: true }).instrumented.code).slice(0, text.length)).toBe(text);
    }),
    { seed: 18, numRuns: 60 },
  );
});

test("each level of a recursion that overlaps itself has the caller that made it", async () => {
  const text = "async function f(n) { await ticks(n); if (n) await Promise.all([f(n - 1), f(n - 1)]); }";
  const { trace } = await runTraced(text, "f(2)");
  expect(trace.calls.map(({ caller }) => caller)).toEqual(["test", 0, 0, 1, 1, 2, 2]);
});

test.each([
  [
    "a constructor that calls super",
    "class A{constructor(){}}class B extends A{constructor(){super();g()}}",
    "new B",
    ["test>B.constructor", "B.constructor>A.constructor", "B.constructor>g"],
  ],
  [
    "a closure that the test calls",
    "function f(){return function run(){g()}}",
    "f()()",
    ["test>f", "test>f › run", "f › run>g"],
  ],
  ["a function that the test passes to a built-in", "", "[1].map(g)", ["test>g"]],
  ["a function that a promise calls while the test awaits it", "", "(async()=>{await ticks(1).then(g)})()", ["?>g"]],
  [
    "an iterator that is closed by a rejection",
    "const it={[Symbol.iterator]:()=>({next:Object,return:g})};async function f(){for(const x of it)await Promise.reject()}",
    "drop(f())",
    ["test>f", "f>it.[Symbol.iterator]", "f>g"],
  ],
])("knows the caller of %s", async (_, text, call, expected) => {
  expect((await runTraced(`${text}\nfunction g(){return {}}`, call)).edges).toEqual(expected);
});

test("follows async functions that were compiled to generators", async () => {
  const text =
    "async function f() { await ticks(1); await Promise.all([g(), h()]); }\nasync function g() { await 0; }\nfunction h() {}";
  const compiled = transformSync(text, { target: "es2015", sourcemap: true, sourcefile: "a.js" });
  expect((await runTraced(text, "f()", { compiled })).edges).toEqual(["test>f", "f>g", "f>h"]);
});

test.each([
  ["a function's own strict mode", 'function f(){"use strict";say(this)}'],
  ["a name that is declared twice", "function f(){var a;function a(){}say(typeof a)}"],
  ["a closure in a parameter", "function f(a=()=>1){say(a())}"],
  ["the error for what cannot be iterated", "async function f(){try{for await(const x of 1);}catch(e){say(e.name)}}"],
  ["how errors are made", "function f(){say(Error.stackTraceLimit);say(typeof new Error().stack)}"],
])("leaves alone %s", async (_, text) => {
  expect((await runTraced(text, "f()")).said).toEqual(await runAsync(text, "f()"));
});

test("knows callers again after the stack has run out, and says what was past the limit", async () => {
  const text = "function deep(){deep()}function f(){try{deep()}catch{}}function g(){}";
  expect((await runTraced(text, "f();g()")).edges.filter((edge) => edge.endsWith(">g") && edge !== "test>g")).toEqual(
    [],
  );
  const { trace } = await runTraced("function f(){for(let i=0;i<10004;i++)g()}function g(){}", "f()");
  expect([trace.calls.length, trace.dropped, trace.calls[0]]).toEqual([10_000, 10, { caller: "test" }]);
});

test("puts nothing into a module unless tracing is asked for", () => {
  const text = "async function* f() { for await (const x of g()) yield await x; }";
  expect(withProbes(text).instrumented.code).not.toContain("__plx");
});
