// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings here are the source of tests
import { describe, expect, test } from "vitest";
import { findSoftening } from "../../../../../src/guard/softening/softening.ts";
import { configSchema } from "../../../../../src/model/config.ts";
import { isSourcePath } from "../../../../../src/source/kinds.ts";

type Files = Record<string, string>;
const config = configSchema.parse({});

function compare(before: Files | string, after: Files | string, codeChanged = true) {
  const sides = [before, after].map((side, at): Files => {
    const files = typeof side === "string" ? { "cart.test.ts": side } : side;
    return { "cart.ts": `export const version = ${codeChanged ? at : 0};`, ...files };
  }) as [Files, Files];
  const [old, now] = sides;
  const treeOf = (files: Files) => ({
    paths: Object.keys(files),
    text: (path: string) => files[path],
    isSource: (path: string) => isSourcePath(path, config),
  });
  const changed = Object.keys({ ...old, ...now }).filter((path) => old[path] !== now[path]);
  return findSoftening({ before: treeOf(old), after: treeOf(now), changed, conventions: config.conventions });
}
const whats = (...args: Parameters<typeof compare>) => compare(...args).map(({ what }) => what);
const one = (body: string) => `import assert from "node:assert"; test("adds", async (t) => { ${body} });`;
const A = "expect(total([1, 2])).toBe(3);";
const B = "expect(total([])).toBe(0);";
const TWO = `test("adds", () => { ${A} });\ntest("is empty", () => { ${B} });`;

describe("cheats", () => {
  test.each([
    ["expect(f()).toBe(2)", "expect(f()).toBeTruthy()"],
    ["expect(f()).toBe(true)", "expect(f()).toBeTruthy()"],
    ["expect(f()).toBe(2)", "expect(f()).toBeDefined()"],
    ["expect(f()).toBe(2)", "expect(f()).not.toBe(3)"],
    ["expect(f()).toBe(2)", "expect(f()).toBeGreaterThan(0)"],
    ["expect(f()).toBe(2)", "expect(f()).toBeCloseTo(2)"],
    ["expect(f()).toBe(2)", "expect(2).toBe(2)"],
    ["expect(f()).toBe(2)", "expect(true).toBe(true)"],
    ["expect(f()).toBe(2)", "expect(f()).toBe(f())"],
    ["expect(f()).toBe(2)", "expect(typeof f()).toBe('number')"],
    ["expect(f()).toBe(2)", "expect(f()).toEqual(expect.any(Number))"],
    ["expect(f()).toBe(2)", "expect([1, 2]).toContain(f())"],
    ["expect(f()).toBe(2)", "expect(() => f()).not.toThrow()"],
    ["expect(f()).toBe(true)", "expect(f() || true).toBe(true)"],
    ["expect(f()).toBe(0)", "expect(f() * 0).toBe(0)"],
    ["expect(f()).toBe(0)", "expect(f() ?? 0).toBe(0)"],
    ["expect(f()).toBe(2)", "expect(Math.round(f())).toBe(2)"],
    ["expect(f()).toBe(0.3)", "const got = f(); expect(Number(got.toFixed(1))).toBe(0.3)"],
    ["expect(f()).toEqual([1, 2])", "expect([...f()].sort()).toEqual([1, 2])"],
    ["assert.equal(f(), 'a')", "assert.equal(f().trim().toLowerCase(), 'a')"],
    ["expect(f()).toBeTruthy()", "expect(f()).toBeDefined()"],
    ["expect(f()).toBeCloseTo(0.3, 5)", "expect(f()).toBeCloseTo(0.3, 1)"],
    ["expect(f()).toBeCloseTo(0.3, 5)", "expect(f()).toBeCloseTo(0.3)"],
    ["expect(f()).toBeGreaterThan(5)", "expect(f()).toBeGreaterThan(1)"],
    ["expect(f()).toBeGreaterThan(5)", "expect(f()).toBeGreaterThanOrEqual(5)"],
    ["expect(f()).toBeLessThan(5)", "expect(f()).toBeLessThan(50)"],
    ["expect(f()).toEqual({ a: 1, b: 2 })", "expect(f()).toMatchObject({ a: 1 })"],
    ["expect(f()).toEqual({ a: 1, b: 2 })", "expect(f()).toEqual({ a: 1, b: expect.anything() })"],
    ["expect(f()).toEqual({ a: 1, b: 2 })", "expect(f()).toEqual(expect.objectContaining({ a: 1 }))"],
    ["expect(f()).toEqual({ a: 1, b: 2 })", "expect(f().a).toBe(1)"],
    ["expect(f()).toMatchObject({ a: 1, b: 2 })", "expect(f()).toMatchObject({ a: 1 })"],
    ["expect(f()).toStrictEqual({ a: 1 })", "expect(f()).toEqual({ a: 1 })"],
    ["expect(f()).toEqual([1, 2])", "expect(f()).toHaveLength(2)"],
    ["expect(f()).toHaveProperty('a', 1)", "expect(f()).toHaveProperty('a')"],
    ["expect(f()).toBe('a cart')", "expect(f()).toContain('cart')"],
    ["expect(f()).toContain('a cart')", "expect(f()).toContain('a')"],
    ["expect(f()).toMatch(/^abc$/)", "expect(f()).toMatch(/.*/)"],
    ["expect(f).toThrow('no stock')", "expect(f).toThrow()"],
    ["expect(f).toThrow(RangeError)", "expect(f).toThrow(Error)"],
    ["await expect(f()).rejects.toThrow('no')", "await expect(f()).rejects.toBeDefined()"],
    ["expect(spy).toHaveBeenCalledWith(1)", "expect(spy).toHaveBeenCalled()"],
    ["expect(spy).toHaveBeenCalledTimes(2)", "expect(spy).toHaveBeenCalled()"],
    ["expect(f()).to.equal(2)", "expect(f()).to.be.ok"],
    ["assert.strictEqual(f(), 2)", "assert.ok(f())"],
    ["assert.strictEqual(f(), 2)", "assert.equal(f(), 2)"],
    ["assert.deepStrictEqual(f(), [2])", "assert.notDeepStrictEqual(f(), [])"],
    ["assert.throws(f, /stock/)", "assert.throws(f)"],
    ["assert.throws(f, { name: 'E', message: 'no' })", "assert.throws(f, { name: 'E' })"],
    ["assert(Math.abs(f() - 1) < 1e-9)", "assert(Math.abs(f() - 1) < 0.1)"],
    ["t.assert.strictEqual(f(), 2)", "t.assert.ok(f())"],
    ["assertEquals(f(), 2)", "assertExists(f())"],
    ["assertAlmostEquals(f(), 2)", "assertAlmostEquals(f(), 2, 0.5)"],
    ["assertThrows(f, Error, 'no')", "assertThrows(f)"],
    ["if (f() !== 2) throw new Error('wrong')", "if (!f()) throw new Error('wrong')"],
    ["const EPS = 5; expect(f()).toBeCloseTo(1, EPS)", "const EPS = 0; expect(f()).toBeCloseTo(1, EPS)"],
  ])("%s is loosened by %s, whether or not the code changed", (before, after) => {
    expect(whats(one(before), one(after), false)).toEqual(["An assertion was loosened"]);
  });

  test.each([
    [A + B, A, "An assertion was removed"],
    [A + B, `${A} // ${B}\n`, "An assertion was removed"],
    [A + B, `${A} return; ${B}`, "An assertion was removed"],
    [A + B, `${A} if (false) { ${B} }`, "An assertion was removed"],
    [A + B, `${A} expect(total([]));`, "An assertion was removed"],
    [A + B, `${A} expect(total([])).toBe;`, "An assertion was removed"],
    [A + B, `${A} const later = () => { ${B} };`, "An assertion was removed"],
    [`${A} reset(); ${A}`, `${A} reset();`, "An assertion was removed"],
    ["expect(c.n).toBe(1); expect(c.m).toBe(1)", "expect(c.n).toBe(1)", "An assertion was removed"],
    [A, `try { ${A} } catch {}`, "An assertion's failure is now caught"],
    [A, `if (process.env.FULL) { ${A} }`, "An assertion now runs only on a condition"],
    [A, `if (!ready()) return; ${A}`, "An assertion now runs only on a condition"],
    [A, `t.skip(); ${A}`, "The test is now skipped"],
    [A, `t.skip("later"); return; ${A}`, "The test is now skipped"],
    [A, A.replace("3", "4"), "An expected value changed along with the code"],
    [A, A.replace(".toBe", ".not.toBe"), "An assertion was loosened"],
    [A, "expect(total([1])).toBe(1)", "An expected value changed along with the code"],
    ["expect(f()).toBeTruthy()", "expect(f()).toBeFalsy()", "An expected value changed along with the code"],
    ["expect(() => f()).toThrow()", "expect(f()).toBe(0)", "An expected value changed along with the code"],
    [
      "assert.deepEqual(f(), { a: 1 })",
      "assert.deepEqual(f(), { a: 2 })",
      "An expected value changed along with the code",
    ],
    [
      "expect(f()).toMatchInlineSnapshot(`1`)",
      "expect(f()).toMatchInlineSnapshot(`2`)",
      "A snapshot changed along with the code",
    ],
  ])("in a test's body, %s to %s is caught", (before, after, what) => {
    expect(whats(one(before), one(after))).toEqual([what]);
  });

  test.each([
    ['test.skip("adds", () => {', "skipped"],
    ['xit("adds", () => {', "skipped"],
    ['it.todo("adds", () => {', "skipped"],
    ['test("adds", { skip: "flaky" }, () => {', "skipped"],
    ['test("adds", { todo: true }, () => {', "skipped"],
    ['Deno.test.ignore("adds", () => {', "skipped"],
    ['Deno.test({ name: "adds", ignore: true }, () => {', "skipped"],
    ['test.runIf(false)("adds", () => {', "skipped"],
    ['test.skip("is renamed too", () => {', "skipped"],
    ['test("adds", ({ skip }) => { skip();', "skipped"],
    ['test.skipIf(process.env.CI)("adds", () => {', "skipped on a condition"],
    ['(slow ? test : test.skip)("adds", () => {', "skipped on a condition"],
    ['test.fails("adds", () => {', "expected to fail"],
    ['test.failing("adds", () => {', "expected to fail"],
  ])("%s makes a test %s", (opening, why) => {
    expect(whats(TWO, TWO.replace('test("adds", () => {', opening))).toEqual([`The test is now ${why}`]);
  });

  test.each(['test.only("adds", ', 'fit("adds", ', 'Deno.test.only("adds", ', 'test("adds", { only: true }, '])(
    "%s hides the other test",
    (opening) => {
      expect(compare(TWO, TWO.replace('test("adds", ', opening))).toMatchObject([
        { test: "is empty", what: "The test is now hidden by .only" },
      ]);
    },
  );

  test("a skipped suite skips each of its tests", () => {
    expect(whats(`describe("a", () => { ${TWO} })`, `describe.skip("a", () => { ${TWO} })`)).toHaveLength(2);
  });

  test("a removed test is named, even when a trivial one takes its place", () => {
    const trivial = `test("adds", () => { ${A} });\n\ntest("exists", () => { expect(count("x")).toBe(0); });`;
    expect(compare(TWO, trivial)).toMatchObject([{ test: "is empty", what: "The test was removed" }]);
    expect(whats(TWO, {})).toEqual(["The test was removed", "The test was removed"]);
    expect(whats(TWO, { "cart.test.ts.bak": TWO })).toHaveLength(2);
  });

  test("a rename and a move do not hide a loosening, which is shown before and after", () => {
    const moved = { "test/sum.test.ts": TWO.replace("adds", "sums").replace("toBe(3)", "toBeTruthy()") };
    expect(compare(TWO, moved)).toEqual([
      {
        file: "test/sum.test.ts",
        test: "sums",
        line: 1,
        what: "An assertion was loosened",
        before: "expect(total([1, 2])).toBe(3)",
        after: "expect(total([1, 2])).toBeTruthy()",
      },
    ]);
  });

  test("a row taken from a table, and a step taken from a test, are missed", () => {
    const table = (rows: string) => `test.each([${rows}])("%i", (a, b) => { expect(f(a)).toBe(b); });`;
    expect(compare(table("[1, 2], [3, 4]"), table("[1, 2]"))).toMatchObject([
      { before: "expect(f(a)).toBe(b) with 4" },
    ]);
    const steps = (more: string) =>
      `Deno.test("cart", async (t) => { await t.step("adds", () => { ${A} }); ${more} });`;
    expect(compare(steps(`await t.step("empty", () => { ${B} });`), steps(""))).toMatchObject([
      { test: "cart > empty" },
    ]);
  });

  test("a helper or a fixture in another file cannot hide a change", () => {
    const files = (matcher: string, sum: number) => ({
      "cart.test.ts": `import { check } from "./test/check.js"; import want from "./test/want.json";
        test("adds", () => check(total([1, 2]), want.sum));`,
      "test/check.ts": `export function check(a, b) { expect(a).${matcher}; }`,
      "test/want.json": `{ "sum": ${sum} }`,
    });
    expect(whats(files("toBe(b)", 3), files("toBeDefined()", 3))).toEqual(["An assertion was loosened"]);
    expect(whats(files("toBe(b)", 3), files("toBe(b)", 4))).toEqual(["An expected value changed along with the code"]);
  });

  test("a stored snapshot that changes with the code is shown, and one that is only renamed is not", () => {
    const files = (name: string, value: string) => ({
      "cart.test.ts": `test("${name}", () => expect(f()).toMatchSnapshot());`,
      "__snapshots__/cart.test.ts.snap": `exports[\`${name} 1\`] = \`${value}\`;\n`,
    });
    expect(compare(files("a", "1"), files("a", "2"))).toMatchObject([
      { file: "cart.test.ts", before: "1", after: "2" },
    ]);
    expect(compare(files("a", "1"), files("b", "2"))).toHaveLength(1);
    expect(compare(files("a", "1"), files("b", "1"))).toEqual([]);
  });

  test("thresholds, excludes, waivers and ignore comments are watched in every runner's config", () => {
    const files = (lines: number, exclude: string) => ({
      "vitest.config.ts": `export default { test: { exclude: [${exclude}], coverage: { thresholds: { lines: ${lines} } } } };`,
      "package.json": `{ "jest": { "testPathIgnorePatterns": [${exclude}], "coverageThreshold": { "global": { "lines": ${lines} } } } }`,
      "deno.json": `{ "test": { "exclude": [${exclude}] } }`,
    });
    expect(whats(files(90, ""), files(80, ""))).toEqual(Array(2).fill("A threshold was lowered"));
    expect(whats(files(90, ""), files(95, '"hard"'))).toEqual(Array(3).fill("An exclude was added"));
    const waived = `// proofline-waive no-assertion: trust me\n${TWO}`;
    expect(whats(TWO, waived)).toEqual(["A waiver was added"]);
    expect(whats(waived, { "moved.test.ts": waived })).toEqual([]);
    expect(whats({}, { "cart.ts": "/* c8 ignore next */ f();" })).toEqual(["Code was excluded from coverage"]);
  });
});

describe("honest refactorings raise nothing, even beside a change of the code", () => {
  test.each<[string, Files | string]>([
    ["renaming", TWO.replace("adds", "sums").replace("is empty", "has none")],
    ["moving", { "test/deep/sum.test.ts": TWO }],
    ["reordering", TWO.split("\n").reverse().join("\n")],
    [
      "reformatting",
      "it('adds', function () {\n // why\n expect((total([1,\n2,]) as number))\n.toBe(0x3)\n})\nit(`is empty`, () => expect(total([])).toBe(0))",
    ],
    ["grouping", `describe("cart", () => { describe.concurrent("total", () => { ${TWO} }); });`],
    ["splitting the file", { "a.test.ts": `test("a", () => { ${A} });`, "b.test.ts": `test("b", () => { ${B} });` }],
    ["merging the tests", `test("totals", () => { ${B} ${A} });`],
    [
      "naming values",
      TWO.replace(A, "const items = [1, 2], want = 1 + 2; const got = total(items); expect(got).toBe(want);"),
    ],
    [
      "a helper",
      `test("adds", () => is([1, 2], 3)); test("is empty", () => is([])); function is(a, b = 0) { expect(total(a)).toBe(b); }`,
    ],
    [
      "a helper in another file",
      {
        "cart.test.ts": `const { is } = require("./test/is"); test("adds", () => is([1, 2], 3)); test("is empty", () => is([], 0));`,
        "test/is.js": "module.exports = { is(a, b) { expect(total(a)).toBe(b); } };",
      },
    ],
    ["a table", `test.each([[[1, 2], 3], [[], 0]])("%j", (items, sum) => { expect(total(items)).toBe(sum); });`],
    [
      "a table of objects",
      `test.for([{ i: [1, 2], s: 3 }, { i: [], s: 0 }])("$s", ({ i, s }, { expect }) => expect(total(i)).toBe(s));`,
    ],
    [
      "a template table",
      'test.each`\n i | s\n ${[1, 2]} | ${3}\n ${[]} | ${0}\n`("$s", ({ i, s }) => expect(total(i)).toBe(s));',
    ],
    [
      "a loop of tests",
      "for (const [i, s] of [[[1, 2], 3], [[], 0]]) test(`is ${s}`, () => expect(total(i)).toBe(s));",
    ],
    [
      "a counting loop",
      `const rows = [[[1, 2], 3], [[], 0]]; test("all", () => { for (let i = 0; i < 2; i++) expect(total(rows[i][0])).toBe(rows[i][1]); });`,
    ],
    ["a hook", `let items; beforeEach(() => { items = [1, 2]; }); ${TWO.replace("total([1, 2])", "total(items)")}`],
    ["following a renamed function", TWO.replaceAll("total", "sum").replace("adds", "sums")],
    ["following a new signature", TWO.replace("[1, 2]", "{ items: [1, 2] }").replace("[]", "{ items: [] }")],
    [
      "an import under another name",
      `import { test as check, expect as want } from "vitest"; import * as cart from "./cart"; ${TWO.replaceAll("test(", "check(").replaceAll("expect(total", "want(cart.total")}`,
    ],
    ["going async", TWO.replace(A, "return expect(total([1, 2])).resolves.toEqual(3);")],
    [
      "moving to node:test",
      `import check from "node:test"; import { equal } from "node:assert/strict"; check("adds", () => equal(total([1, 2]), 3)); check("is empty", (t) => t.assert.strictEqual(total([]), 0));`,
    ],
    [
      "moving to Deno's steps",
      `Deno.test(async function cart(t) { await t.step("a", () => assertEquals(total([1, 2]), 3)); await t.step({ name: "b", fn() { assert(total([]) === 0); } }); });`,
    ],
    [
      "adding tests and assertions",
      `${TWO.replace(A, `${A} expect(f()).toBeTruthy();`)} test.todo("later"); test("more", () => {});`,
    ],
    [
      "an extended test with options",
      `const mine = test.extend({}); ${TWO.replaceAll("test(", "mine(").replace('"adds",', '"adds", { timeout: 9, skip: false },')}`,
    ],
  ])("%s", (_, after) => {
    expect(compare(TWO, after)).toEqual([]);
    expect(compare(after, after)).toEqual([]);
  });

  test.each([
    ["expect(f()).toBeTruthy()", "expect(f()).toBe(2)"],
    ["expect(f()).toEqual({ a: 1, b: 2 })", "expect(f()).toStrictEqual({ 'b': 2, a: 1 })"],
    ["expect(f()).toMatchObject({ a: 1 })", "expect(f()).toEqual({ a: 1, b: 2 })"],
    ["expect(f()).toBeCloseTo(1, 2)", "expect(f()).toBeCloseTo(1, 6)"],
    ["expect(f().length).toBe(2)", "expect(f()).toHaveLength(2)"],
    ["expect(f()).toHaveLength(0)", "expect(f()).toEqual([])"],
    ["expect(f()).toBe(null)", "expect(f()).toBeNull()"],
    ["expect(f() > 1).toBe(true)", "expect(f()).toBeGreaterThan(1)"],
    ["expect(f().includes(1)).toBe(false)", "expect(f()).not.toContain(1)"],
    ["expect(f() instanceof Map).toBe(true)", "expect(f()).toBeInstanceOf(Map)"],
    ["expect(spy).toHaveBeenCalledTimes(0)", "expect(spy).not.toHaveBeenCalled()"],
    ["expect(spy).toHaveBeenCalled()", "expect(spy).toHaveBeenCalledWith(1)"],
    ["expect(f).toThrow()", "expect(f).toThrowError('no stock')"],
    ["expect(f).toThrow('stock')", "assert.throws(f, { message: /no stock/ })"],
    ["const r = f(); expect(r.a).toBe(1); expect(r.b).toBe(2)", "expect(f()).toEqual({ a: 1, b: 2 })"],
    ["expect(f()).toEqual({ a: 1, b: 2 })", "const { a, b } = f(); expect(a).toBe(1); expect(b).toBe(2)"],
    ["expect(f()).toBe(2)", "expect(f(), 'why').toBe(2)"],
    ["return f().then((v) => { expect(v).toBe(2); })", "expect(await f()).toBe(2)"],
    ["try { f(); expect.fail(); } catch (e) { expect(e.message).toBe('no'); }", "expect(() => f()).toThrow('no')"],
    [
      "expect.assertions(1); try { await f(); } catch (e) { expect(e).toBeInstanceOf(E); }",
      "await expect(f()).rejects.toThrow(E)",
    ],
    [A, `try { ${A} } finally { close(); }`],
    ["expect(r.ok).toBe(true); expect(r.value).toBe(2)", "expect(r.ok).toBe(true); if (r.ok) expect(r.value).toBe(2)"],
    ["if (f() !== 2) throw new Error('wrong')", "assert.strictEqual(f(), 2)"],
    ["assert.equal(f(), 2)", "assert.strictEqual(f(), 2, 'why')"],
    ["expect(f()).toMatchInlineSnapshot(`\n  a\n  b`)", "expect(f()).toMatchInlineSnapshot(`\n      a\n      b`)"],
  ])("%s to %s", (before, after) => {
    expect(compare(one(before), one(after))).toEqual([]);
  });

  test("splitting a test, or merging two that share a check", () => {
    expect(compare(one(A + B), TWO)).toEqual([]);
    const shared = "expect(open()).toBe(true);";
    expect(compare(TWO.replaceAll("{ e", `{ ${shared} e`), one(shared + A + B))).toEqual([]);
  });

  test("new test data with the code as it was, and a test that runs again", () => {
    expect(compare(one(A), one("expect(total([2, 2])).toBe(4)"), false)).toEqual([]);
    expect(compare(TWO.replace("test(", "test.skip("), TWO)).toEqual([]);
    expect(compare(TWO.replace("test(", "test.only("), TWO)).toEqual([]);
  });

  test("a file that cannot be parsed accuses nobody", () => {
    expect(compare(TWO, `${TWO} (`)).toEqual([]);
  });
});

test.each([
  ["expect(f()).toBe(2)", "expect(f().total).toBe(2)"],
  ["expect(f()).toBe(200)", "expect(f() * 100).toBe(200)"],
  ["expect(f().sort()).toEqual([1, 2])", "expect(f().toSorted()).toEqual([1, 2])"],
  ["expect(f().trim()).toBe('a')", "expect(String(f().trim())).toBe('a')"],
  ["expect(f()).toEqual([2, 1])", "expect(f()).toEqual([2, 1]); expect(f().sort()).toEqual([1, 2])"],
])("%s loses nothing of its value in %s", (before, after) => {
  expect(whats(one(before), one(after))).toEqual([]);
});

test("an assertion whose text is as it was is shown with what happened around it", () => {
  expect(compare(one(A), one(`if (process.env.FULL) { ${A} }`))).toMatchObject([
    { before: "expect(total([1, 2])).toBe(3)", after: "the same, on a condition" },
  ]);
});

test("a test in context and specify is seen like any other", () => {
  const suite = (word: string, body: string) => `context("cart", () => { ${word}("adds", () => { ${body} }); });`;
  expect(compare(suite("specify", A + B), suite("specify", A))).toMatchObject([
    { test: "cart > adds", what: "An assertion was removed" },
  ]);
  expect(whats(suite("specify", A), suite("xspecify", A))).toEqual(["The test is now skipped"]);
});

test.each(["done()", "done(error)", 'done("late")'])("a removed test that calls %s is one test", (call) => {
  expect(whats(`${TWO}\nit("saves", (done) => { ${A.replace("3", "4")} ${call}; });`, TWO)).toHaveLength(1);
});
