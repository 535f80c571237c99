import { expect, test } from "vitest";
import { collectOne, collectTests } from "../../../../support/in-process.ts";

const codesOf = async (body: string, top = "") => (await collectOne(body, top)).codes;
const HOOK = "let shelf; beforeEach(() => { shelf = new Shelf({}); });";

test.each([
  ['double(1); const order = { id: 1, name: "tea" }; expect(order.name).toBe("tea");', ""],
  ["const rows = [1, 2].map((n) => n * 2); expect(rows).toEqual([2, 4]); expect(rows[9]).toBeUndefined();", HOOK],
  ["double(1); const own = make(); expect(own.n).toBe(1); each(() => make());", "const make = () => ({ n: 1 });"],
  ['const store = { get: vi.fn().mockReturnValue("tea") }; new Shelf(store); expect(store.get(1)).toBe("tea");', ""],
  ["const put = vi.fn(); new Shelf({ put }); put(1); expect(put).toHaveBeenCalledWith(1);", ""],
  [
    "const data = { n: 1 }; api.get.mockResolvedValue(data); const got = await api.get(); expect(got).toEqual(data);",
    "const api = { get: vi.fn() }; beforeEach(() => { new Shelf(api); });",
  ],
  ['const check = (n) => { if (n < 0) throw new OutOfStock("no"); }; expect(() => check(-1)).toThrow(OutOfStock);', ""],
  ["expect(testIsEven(4)).toBe(true);", "function testIsEven(n) { return double(n) % 4 === 0; }"],
  ["expect(customIsEven(4)).toBe(true);", "const customIsEven = (n) => double(n) % 4 === 0;"],
  ["const n = 3 * LIMIT; expect(typeof [1].length).toBe(typeof 1); expect([2].concat(1)).toHaveLength(2);", ""],
])("a stand-in: %s", async (body, top) => {
  expect(await codesOf(body, top)).toEqual(["stand-in"]);
});

test.each([
  ["const list = []; fill(list); expect(list).toEqual([1]);", ""],
  ["const list = []; const box = { list }; fill(box.list); expect(list).toEqual([1]);", ""],
  ["const list = [2]; double(list); expect(list).toEqual([2]);", ""],
  ["let got = 0; each((n) => { got = n; }); expect(got).toBe(7);", ""],
  ["let got = 0; function keep(n) { got = n; } each(keep); expect(got).toBe(7);", ""],
  ["let threw = false; try { check(-1); } catch { threw = true; } expect(threw).toBe(true);", ""],
  ["let evens = 0; if (isEven(2)) evens++; expect(evens).toBe(1);", ""],
  ["add(double(1)); expect(kept).toEqual([2]);", "const kept = []; const add = (n) => kept.push(n);"],
  ["go(); expect(kept).toEqual([1]);", "const kept = []; const give = () => kept; function go() { fill(give()); }"],
  ["expect(list).toEqual([1]);", "let list; beforeEach(() => { list = []; fill(list); });"],
  ["const put = vi.fn(); new Shelf({ put }).put(1); expect(put).toHaveBeenCalledWith(1);", ""],
  ["const put = vi.fn(); put(0); new Shelf({ put }).put(1); expect(put).toHaveBeenCalledTimes(2);", ""],
  ["const get = vi.fn().mockReturnValue(double(2)); expect(get()).toBe(4);", ""],
  [
    "const rows = []; const store = { put: vi.fn((n) => rows.push(n)), all: vi.fn(() => rows) }; new Shelf(store).put(1); expect(store.all()).toEqual([1]);",
    "",
  ],
  [
    "const api = { get: vi.fn(() => 1) }; wrap(api); expect(api.get()).toBe(2);",
    "const wrap = (api) => { api.get = () => double(1); };",
  ],
  ["const twice = (n) => double(n) * 2; expect(twice(1)).toBe(4);", ""],
  ["const check = (n) => double(n); expect(check(1)).toBe(2);", ""],
  ["const model = (n) => n + n; expect(double(2)).toBe(model(2));", ""],
  ["double(1); const plain = {}; expect(plain.polluted).toBeUndefined();", ""],
  ["const plain = {}; expect(plain.polluted).toBeUndefined();", HOOK],
  ["const began = Date.now(); double(1); expect(Date.now() - began).toBeLessThan(1e6);", ""],
  ["const before = Promise; double(1); expect(Promise).toBe(before);", ""],
  ["class Own { static made = 0; constructor() { Own.made++; } } each(() => new Own()); expect(Own.made).toBe(1);", ""],
  ["const own = { n: 1 }; isTwo(double(1)); expect(own.n).toBe(1);", "const isTwo = (n) => expect(n).toBe(2);"],
])("honest: %s", async (body, top) => {
  expect(await codesOf(body, top)).toEqual([]);
});

test("a value that an earlier test gave to the product has met it", async () => {
  const { codes } = await collectTests(`const list = [];
    test("first", () => { fill(list); expect(list).toHaveLength(1); });
    test("second", () => { double(1); expect(list).toEqual([1]); });
    test.each([[double(1)]])("row", (got) => { double(1); expect(got).toBe(2); });`);
  expect([...codes("second"), ...codes("row")]).toEqual([]);
});
