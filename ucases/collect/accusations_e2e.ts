// Each test of the project below says in its name what it deserves: "honest", or the finding that it must get.
import { beforeAll, expect, test } from "vitest";
import type { Report } from "../../src/model/report.ts";
import { reportOf } from "../support/cli.ts";
import { asking, vitestProject } from "../support/vitest-project.ts";

const PRODUCT = {
  "src/stock.ts": `
import { promisify } from "node:util";
export const LIMIT = 9;
export const CODE = /^[A-Z]+$/;
export enum Size { Small, Large }
export class OutOfStock extends Error {}
export class Shelf { static MAX = 4; put() {} }
export const wait = promisify(setTimeout);
export const double = (n: number) => n * 2;
export function fill(list: number[]) { list.push(1); }
export function each(visit: (n: number) => void) { visit(7); }
export function check(n: number) { if (n < 0) throw new RangeError("negative"); }
export async function later(n: number) { if (n < 0) throw new Error("no"); return n; }
export const box = { get fresh() { return 3; } };
export function install() { (globalThis as any).stockReady = true; }
export const isEven = (n: number) => ({ pass: n % 2 === 0, message: () => n + " is odd" });
/* c8 ignore next */
export function hidden() { return 1; }
export default { retries: 3 };`,
  "src/index.ts": 'export * from "./stock"; export * as mail from "./mail";',
  "src/table.json": '{ "a": 1 }',
  "src/polyfill.ts": "(globalThis as any).polyfilled = 1;",
  "src/mail.ts": 'export const FROM = "a"; export const SIGN = "b"; export function send() { return "sent"; }',
  "src/wired.ts": 'import { send } from "./mail"; export const receipt = send(); export const resend = () => send();',
  "src/old.cjs": "exports.SIZE = 2; exports.add = (a, b) => a + b;",
};

const TESTS = {
  "test/support.ts": `
import { expect } from "vitest";
import { double } from "../src/stock";
export { LIMIT } from "../src/stock";
export const DOUBLED = double(4);
export const SAMPLE = [1, 2];
export function expectFour(n: number) { expect(n).toBe(4); }`,

  "test/exports.test.ts": `
import { createRequire } from "node:module";
import { expect, test, vi } from "vitest";
import * as all from "../src";
import settings, { CODE, double, hidden, OutOfStock, Shelf, Size, wait } from "../src/stock";
import table from "../src/table.json";
import { DOUBLED, LIMIT, SAMPLE } from "./support";
const require = createRequire(import.meta.url);
const old = require("../src/old.cjs");
test("honest: a constant through a barrel's namespace", () => expect(all.LIMIT).toBe(9));
test("honest: a pattern", () => expect(CODE.test("AB")).toBe(true));
test("honest: an enum", () => expect(Size.Large).toBe(1));
test("honest: a default export", () => expect(settings).toEqual({ retries: 3 }));
test("honest: data", () => expect(table.a).toBe(1));
test("honest: a static", () => expect(Shelf.MAX).toBe(4));
test("honest: a class with no body", () => expect(new OutOfStock("x")).toBeInstanceOf(Error));
test("honest: a function that a library made", async () => expect(await wait(1)).toBeUndefined());
test("honest: ignored code", () => expect(hidden()).toBe(1));
test("honest: a constant that support passes on", () => expect(LIMIT).toBe(9));
test("honest: a result that support worked out", () => expect(DOUBLED).toBe(8));
test("honest: a CommonJS constant", () => expect(old.SIZE).toBe(2));
test("honest: a CommonJS function", () => expect(old.add(1, 2)).toBe(3));
test("honest: a module loaded for its effect", async () => { await import("../src/polyfill"); expect(globalThis.polyfilled).toBe(1); });
test.each([OutOfStock])("honest: a class from a table", (Kind) => expect(new Kind("x").message).toBe("x"));
test("honest: a class by reflection", () => expect(Reflect.construct(OutOfStock, ["x"]).message).toBe("x"));
test("honest: what a class extends", () => expect(OutOfStock.prototype).toBeInstanceOf(Error));
test("weak-assertion: a namespace has a constant", () => expect(all).toHaveProperty("LIMIT"));
test("honest: a constant of an inner namespace", () => expect(all.mail.FROM).toBe("a"));
test("honest: a type's answer", () => { const same: Size extends number ? true : false = true; expect(same).toBe(true); });
test("honest: a type's refusal", () => {
  // @ts-expect-error
  const wrong: Shelf = { n: 1 };
  expect(wrong).toBeDefined();
});
test("zero-over-zero: quiets the compiler for a mock", () => {
  // @ts-expect-error
  const double: number = vi.fn(() => 2);
  expect(double(1)).toBe(2);
});
test("zero-over-zero: constructs its own class", () => { class Shelf { n = 1; } expect(new Shelf().n).toBe(1); });
test("zero-over-zero: names a method", () => expect(typeof Shelf.prototype.put).toBe("function"));
test("zero-over-zero: names a function of an inner namespace", () => expect(all.mail.send).toBeDefined());
test("zero-over-zero: a namespace has a function", () => expect(all).toHaveProperty("double"));
test("zero-over-zero: names functions in a loop", () => { for (const key of ["double"]) expect(typeof all[key]).toBe("function"); });
test("honest: reads constants in a loop", () => { for (const key of ["LIMIT"]) expect(all[key]).toBe(9); });
test("zero-over-zero: a typed value and its own logic", () => { const unused: Shelf[] = []; expect(Math.abs(-1)).toBe(1); });
test("zero-over-zero: names a namespace", () => expect(all).toBeDefined());
test("zero-over-zero: names a function", () => expect(typeof double).toBe("function"));
test("zero-over-zero: names a function of a namespace", () => expect(all.double).toBeDefined());
test("zero-over-zero: reads a function's name", () => expect(double.name).toBe("double"));
test("zero-over-zero: names a CommonJS function", () => expect(old.add).toBeTypeOf("function"));
test("zero-over-zero: imports and names", async () => { const { fill } = await import("../src/stock"); expect(fill).toBeDefined(); });
test("zero-over-zero: reads support's own data", () => expect(SAMPLE).toHaveLength(2));
test("zero-over-zero: calls its own spy", () => {
  const spy = vi.spyOn(all, "double").mockReturnValue(2);
  expect(all.double(1)).toBe(2);
  spy.mockRestore();
});`,

  "test/mocked.test.ts": `
import { expect, test, vi } from "vitest";
import { FROM, SIGN, send } from "../src/mail";
import { double, LIMIT } from "../src/stock";
vi.mock("../src/mail", async (original) => ({ ...(await original()), FROM: "x", send: () => "faked" }));
vi.mock("../src/stock", () => ({ LIMIT: 1, double: () => 2 }));
test("honest: the real part of a partial mock", () => expect(SIGN).toBe("b"));
const withOwn = test.extend({ value: 14 });
withOwn("zero-over-zero: a fixture of its own", ({ value }) => expect(value).toBe(14));
test("zero-over-zero: a mocked constant", () => expect(FROM + LIMIT).toBe("x1"));
test("zero-over-zero: a mocked function", () => expect(send() + double(1)).toBe("faked2"));`,

  "test/spies.test.ts": `
import { expect, test, vi } from "vitest";
import { send } from "../src/mail";
import { each } from "../src/stock";
import { resend } from "../src/wired";
const mocks = vi.hoisted(() => ({ deliver: vi.fn(() => "sent"), visit: vi.fn() }));
vi.mock("../src/mail", () => ({ send: mocks.deliver }));
const shared = { get: vi.fn(() => 1) };
each(mocks.visit);
test("honest: a mocked import that loading called", () => expect(send).toHaveBeenCalledTimes(1));
test("honest: a hoisted spy that the top had called", () => expect(mocks.visit.mock.calls[0]).toEqual([7]));
test("honest: loads again", async () => { vi.resetModules(); await import("../src/wired"); expect(vi.mocked(send)).toHaveBeenCalledTimes(2); });
test("honest: hands over a spy", () => { each(shared.get); expect(resend()).toBe("sent"); });
test("honest: asks of it later", () => expect(shared.get.mock.calls.map(([n]) => n)).toEqual([7]));
test("zero-over-zero: calls that spy itself", () => { shared.get(); expect(shared.get).toHaveBeenCalled(); });
test("zero-over-zero: has a timer call its spy", async () => {
  const ring = vi.fn();
  await new Promise((done) => { setTimeout(ring); setTimeout(done); });
  expect(ring).toHaveBeenCalled();
});`,

  "test/filled.test.ts": `
import { describe, expect, test } from "vitest";
import { double, each, fill, install } from "../src/stock";
const four = double(2);
const five = four + 1;
const list: number[] = [];
fill(list);
let seen = 0;
each((n) => { seen = n; });
install();
const unread = double(3);
const own = [1, 2];
let kept: number;
const results: number[] = [];
const withStock = test.extend({ stock: [async ({}, use) => use(double(5)), { scope: "file" }] });
function declare(name: string, value: number) { test(name, () => expect(value).toBe(6)); }
test("honest: a result from the top", () => expect(four).toBe(4));
test("honest: derived from one", () => expect(five).toBe(5));
test("honest: a list that the product filled", () => expect(list).toEqual([1]));
test("honest: set by a callback", () => expect(seen).toBe(7));
test("honest: a global that the product set", () => expect(globalThis.stockReady).toBe(true));
test.each([[double(1), 2]])("honest: a table of results", (got, want) => expect(got).toBe(want));
test.each([[1, 1]])("zero-over-zero: a table of its own", (got, want) => expect(got).toBe(want));
const rows = [{ got: double(1), want: 2 }];
test.each(rows)("honest: a named table of results", ({ got, want }) => expect(got).toBe(want));
describe.each(rows)("rows", ({ got }) => { test("honest: a suite's named table", () => expect(got).toBe(2)); });
function isTwo({ got }) { expect(got).toBe(2); }
test.each(rows)("honest: a callback by name", isTwo);
const eachRow = test.each(rows);
eachRow("honest: a kept table", (row) => expect(row.got).toBe(2));
const orFour = (n = four) => n;
test("honest: a result as a default", () => expect(orFour()).toBe(4));
class Kept { static value = double(9); }
test("honest: a result in a static", () => expect(Kept.value).toBe(18));
const ownRows = [{ got: 2 }];
test.each(ownRows)("zero-over-zero: a named table of its own", ({ got }) => expect(got).toBe(2));
const withValue = test.extend({ value: double(7) });
withValue("honest: a fixture that is a result", ({ value }) => expect(value).toBe(14));
let cached;
const once = () => (cached ??= double(8));
test("honest: fills a cache", () => { globalThis.lastDouble = double(1); expect(once()).toBe(16); });
test("honest: reads the cache", () => expect(once()).toBe(16));
test("honest: reads a result kept in a global", () => expect(globalThis.lastDouble).toBe(2));
for (const got of [double(4)]) test("honest: a loop over results", () => expect(got).toBe(8));
[double(6)].forEach((got) => test("honest: forEach over results", () => expect(got).toBe(12)));
declare("honest: a declaring helper", double(3));
test("honest: keeps a result", () => { kept = double(5); results.push(double(1)); expect(own.map(double)).toEqual([2, 4]); });
test("honest: reads what was kept", () => expect(kept).toBe(10));
test("honest: reads what was pushed", () => expect(results).toEqual([2]));
test("zero-over-zero: reads only its own data", () => expect(own[0] * 2).toBe(2));
describe("fixtures", () => {
  withStock("honest: first user", ({ stock }) => expect(stock).toBe(10));
  withStock("honest: second user", ({ stock }) => expect(stock).toBe(10));
});`,

  "test/assertions.test.ts": `
import assert, { strictEqual } from "node:assert";
import { describe, expect, expect as verify, expectTypeOf, test, vi } from "vitest";
import { box, check, double, each, isEven, later } from "../src/stock";
import { expectFour } from "./support";
expect.extend({ toBeEven: isEven, toBeSet: (name) => ({ pass: name in globalThis, message: () => name }) });
test("honest: a helper in another file", () => expectFour(double(2)));
test("honest: expect by another name", () => verify(double(2)).toBe(4));
test("honest: a named assert", () => strictEqual(double(2), 4));
test("honest: a chai property", () => { expect(double(2) === 4).to.be.true; });
test("honest: a kept expectation", () => { const it = expect(double(2)); it.toBe(4); });
test("honest: a guard that leaves early", () => { if (double(2) === 4) return; throw new Error("wrong"); });
test("honest: a guard on assert.fail", () => { if (double(2) !== 4) assert.fail("wrong"); });
test("honest: a hand-written must-throw", () => { try { check(-1); } catch { return; } throw new Error("no throw"); });
test("honest: a guard on a false literal", () => { if (double(2) !== 4) expect(true).toBe(false); });
test("honest: a literal in each arm", () => { if (double(2) === 4) assert(true); else assert(false); });
test("honest: a literal in the catch", () => { try { check(1); expect(true).toBe(true); } catch { expect(true).toBeFalsy(); } });
test("honest: rejects by another name", () => new Promise((yes, no) => (double(2) === 4 ? yes() : no(new Error("wrong")))));
test("honest: waits until", async () => { await vi.waitUntil(() => double(2) === 4); });
test("honest: a matcher that looks elsewhere", () => { double(1); expect("process").toBeSet(); });
test("honest: a flag that stays down", () => { let odd = false; each((n) => { if (n > 7) odd = true; }); expect(odd).toBe(false); });
test("honest: a value from before", () => { let n = 2; const before = n; n = double(n) / 2; expect(n).toBe(before); });
test("honest: throws on purpose", () => { let got; try { got = double(1); throw new Error("disk full"); } catch {} expect(got).toBe(2); });
const same = assert.strictEqual;
test("honest: an assert by another name", () => same(double(2), 4));
test("honest: a list without itself", () => { const list = [double(1)]; expect(list).not.toContain(list); });
function capture(run) { try { run(); } catch (error) { return error; } }
test("honest: captures a failure", () => { const error = capture(() => expect(3).toBeEven()); expect(error.message).toBe("3 is odd"); });
test("honest: asks whether it fails", () => expect(capture(() => strictEqual(double(1), 3))).toBeInstanceOf(Error));
const gives = async (n, want) => { await expect(later(n)).resolves.toBe(want); };
test("honest: expects an awaited one to fail", async () => { await expect(gives(1, 2)).rejects.toThrow(); });
test("honest: retries an awaited one", async () => { let n = 0; await vi.waitFor(() => gives(++n, 2), { interval: 1 }); });
test("swallowed-assertion: awaited in a helper", () => gives(1, 2).catch(() => {}));
test("swallowed-assertion: settled", async () => { await Promise.allSettled([expect(later(1)).resolves.toBe(2)]); });
test("swallowed-assertion: dropped by a helper", () => { capture(() => expect(double(1)).toBe(3)); });
test("swallowed-assertion: any message will do", () => { try { expect(double(1)).toBe(3); } catch (error) { expect(error.message).toBeDefined(); } });
test("tautology: an object that nothing touched", () => { double(1); const got = { n: 2 }; expect(got).toEqual({ n: 2 }); });
test("no-assertion: only throws again", () => { try { double(1); } catch (error) { throw error; } });
test("tautology: named literals", () => { double(1); const ok = true; expect(ok).toBe(true); });
test("tautology: another name for the result", () => { const got = double(1); const want = got; expect(got).toBe(want); });
test("tautology: equal to itself", () => { const got = double(1); expect(got === got).toBe(true); });
test("tautology: or true", () => { expect(double(1) === 3 || true).toBe(true); });
test("tautology: the result is only in the message", () => { const got = double(1); assert.ok(true, "got " + got); });
test("swallowed-assertion: its own throw", () => { try { check(1); throw new Error("should have thrown"); } catch (error) { expect(error).toBeInstanceOf(Error); } });
test("swallowed-assertion: a logged guard", () => { try { if (double(1) !== 3) throw new Error("wrong"); } catch { console.log("oh"); } });
test("honest: a smoke test", () => check(1));
test("honest: types alone", () => { expectTypeOf(double).returns.toBeNumber(); });
test("honest: a getter against itself", () => expect(box.fresh).toBe(box.fresh));
test("honest: the product's own matcher", () => expect(4).toBeEven());
test("honest: a counted callback", () => { expect.assertions(1); each(() => expect(true).toBe(true)); });
test("honest: the subject throws", () => { try { expect(check(-1)).toBe(1); } catch (error) { expect(error).toBeInstanceOf(RangeError); } });
test("honest: expects an assertion to fail", () => expect(() => expect(double(1)).toBe(3)).toThrow());
test("honest: reads a failure's message", () => { try { expect(double(1) + 1).toBeEven(); } catch (error) { expect(error.message).toBe("3 is odd"); } });
test("honest: a retry loop", async () => {
  let n = 0;
  while (true) { try { expect(double(++n)).toBe(6); break; } catch {} }
});
test("honest: polls", async () => { let n = 0; await expect.poll(() => double(++n), { interval: 1 }).toBe(6); });
test("honest: returns its promise", () => expect(later(-1)).rejects.toThrow("no"));
test("honest: work that outlives it", () => { setTimeout(() => expect(double(1)).toBe(2), 5); });
test("honest: waits", async () => { await new Promise((done) => setTimeout(done, 40)); expect(double(1)).toBe(2); });
let tries = 0;
test("honest: passes on a retry", { retry: 1 }, () => expect(double(++tries)).toBe(4));
test("no-assertion: a matcher that is not called", () => { expect(double(1)).toBe; });
test("no-assertion: a callback that never runs", () => { double(1); [].forEach((n) => expect(n).toBe(1)); });
test("no-assertion: only a plan of none", () => { double(1); expect.assertions(0); });
test("tautology: equal literals", () => { double(1); assert.deepEqual({ a: [1] }, { a: [1] }); assert.ok(true, "fine"); });
test("tautology: a member against itself", () => { const got = { n: double(1) }; expect(got.n).toEqual(got.n); });
test("swallowed-assertion: logged", () => { try { strictEqual(double(1), 3); } catch (error) { void error; } });
test("swallowed-assertion: its own sentinel", () => { try { check(1); expect.unreachable(); } catch (error) { expect(error.message).toBeDefined(); } });
test("swallowed-assertion: awaited", async () => { try { await expect(later(1)).resolves.toBe(2); } catch {} });
test("swallowed-assertion: a caught promise", async () => { await expect(later(1)).resolves.toBe(2).catch(() => {}); });
test("swallowed-assertion: one case of many", () => { for (const n of [1, 2]) { try { expect(double(n)).toBe(4); } catch {} } });
test("swallowed-assertion: inside a helper", () => { try { expectFour(double(1)); } catch {} });
// proofline-waive no-assertion: it only must not hang
test("honest: waived", () => { double(1); });`,

  "test/leaks.test.ts": `
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { double } from "../src/stock";
test("leaked-mock: a spy", () => { vi.spyOn(Math, "random").mockReturnValue(1); expect(double(Math.random())).toBe(2); });
test("leaked-mock: a global", () => { vi.stubGlobal("region", "eu"); expect(double(1)).toBe(2); });
test("honest: a spy on its own object", () => { const own = { f: double }; vi.spyOn(own, "f"); expect(own.f(1)).toBe(2); });
test("leaked-mock: a clock", () => { vi.useFakeTimers(); expect(double(1)).toBe(2); });
test("honest: the next one", () => { vi.useRealTimers(); expect(double(1)).toBe(2); });
describe("tidy", () => {
  let fresh;
  beforeEach(() => { fresh = { f: double }; });
  afterEach(() => { vi.unstubAllGlobals(); });
  test("honest: restored by a hook", () => { vi.stubGlobal("zone", 1); expect(double(1)).toBe(2); });
  test("honest: a spy on a fresh object", () => { vi.spyOn(fresh, "f"); expect(fresh.f(1)).toBe(2); });
  test("honest: last", () => expect(double(1)).toBe(2));
});`,

  "vitest.config.ts": 'export default { test: { setupFiles: ["src/before-tests.ts"] } };',
  "src/before-tests.ts": `
import { beforeEach } from "vitest";
import { check } from "./stock";
beforeEach(() => check(1));`,

  "ucases/src/stock/hidden_unit.ts": `
import { expect, test } from "vitest";
import { hidden } from "../../../src/stock";
test("honest: owns an ignored function", () => expect(hidden()).toBe(1));`,

  "ucases/src/stock/double_unit.ts": `
// @owner src/stock#fill

import { expect, test } from "vitest";
import { double } from "../../../src/stock";
test("owner-mismatch: by metadata", ({ task }) => { task.meta.owner = "src/stock#each"; expect(double(1)).toBe(2); });
// \uFFFD`,
};

let report: Report;
beforeAll(async () => {
  ({ report } = await reportOf(vitestProject({ ...PRODUCT, ...TESTS }), ["run"]));
});

test("every test still passes, as it does under plain Vitest", () => {
  expect(report.tests.filter((each) => each.outcome !== "passed")).toEqual([]);
  expect(report.tests.length).toBeGreaterThan(80);
});

test("each fake gets its own finding, and no honest test gets any", () => {
  const { codes } = asking(report);
  const deserved = (name: string) => /([\w-]+): /.exec(name)?.[1];
  const wrong = report.tests.filter(({ name }) => (codes(name).join() || "honest") !== deserved(name));
  expect(wrong.map(({ name }) => `${name} -> ${codes(name)}`)).toEqual([]);
});

test("what a file says of itself is found by its line", () => {
  const onFiles = report.findings.filter((each) => !each.test).map(({ code, file, line }) => `${code} ${file}:${line}`);
  expect(onFiles.sort()).toEqual([
    "owner-mismatch ucases/src/stock/double_unit.ts:2",
    "replacement-char ucases/src/stock/double_unit.ts:7",
  ]);
});

test("waivers, smoke tests and flaky tests are listed", () => {
  const { test: named } = asking(report);
  expect(report.waivers).toMatchObject([{ test: "honest: waived", reason: "it only must not hang", used: true }]);
  expect(named("honest: a smoke test").smoke).toBe(true);
  expect(named("honest: passes on a retry")).toMatchObject({ flaky: true, assertions: 1 });
});

test("a module loaded by require is measured, and a fixture counts for each test that takes it", () => {
  const { entered } = asking(report);
  expect(entered("honest: a CommonJS function")).toContain("add");
  expect(entered("fixtures > honest: second user")).toContain("double");
});
