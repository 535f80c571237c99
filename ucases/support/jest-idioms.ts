// Tests in Jest's own idioms, in CommonJS with globals. A title starts with the finding that it deserves, or "honest".

const CART = `const { rate } = require("./rates");
const MAX = 50;
function total(items) {
  return items.reduce((sum, item) => sum + item.price, 0);
}
function taxed(sum) {
  return sum * rate();
}
function later(sum, done) {
  setTimeout(() => done(sum), 5);
}
async function pay(sum) {
  if (sum < 0) throw new RangeError("negative");
  return sum;
}
class Cart {
  add(item) {
    return [item];
  }
}
module.exports = { MAX, total, taxed, later, pay, Cart };
`;

const HONEST = `const cart = require("../src/cart");
const { total, later, pay, MAX } = cart;
expect.extend({ toCost: (items, sum) => ({ pass: total(items) === sum, message: () => "no" }) });
afterEach(() => {
  jest.restoreAllMocks();
  jest.useRealTimers();
});

test("honest done callback", (done) => {
  later(3, (sum) => {
    try { expect(sum).toBe(3); done(); } catch (error) { done(error); }
  });
});
test("honest plan", async () => {
  expect.assertions(1);
  try { await pay(-1); } catch (error) { expect(error).toBeInstanceOf(RangeError); }
});
test("honest returned rejection", () => expect(pay(-1)).rejects.toThrow("negative"));
test.each\`
  price | sum
  \${1} | \${1}
\`("honest table", ({ price, sum }) => { expect(total([{ price }])).toBe(sum); });
test("honest inline snapshot", () => { expect(total([{ price: 2 }])).toMatchInlineSnapshot(\`2\`); });
test("honest wrapped", () => {
  const wrapped = jest.fn(total);
  wrapped([]);
  expect(wrapped).toHaveReturnedWith(0);
});
test("honest spy", () => {
  const spy = jest.spyOn(cart, "total");
  cart.total([]);
  expect(spy).toHaveReturnedWith(0);
});
test("honest constant", () => { expect(MAX).toBe(50); });
test("honest constant required in place", () => { expect(require("../src/cart").MAX).toBe(50); });
test("honest isolated constant", () => {
  let fresh;
  jest.isolateModules(() => { fresh = require("../src/cart"); });
  expect(fresh.MAX).toBe(50);
});
test("honest custom matcher", () => { expect([{ price: 1 }]).toCost(1); });
test("honest fake clock", () => {
  jest.useFakeTimers();
  const done = jest.fn();
  later(1, done);
  jest.runAllTimers();
  expect(done).toHaveBeenCalledWith(1);
});
test.failing("honest expected failure", () => { expect(total([])).toBe(1); });
test.concurrent("honest concurrent one", async () => { expect(await pay(1)).toBe(1); });
test.concurrent.each([2])("honest concurrent %i", async (sum) => { expect(await pay(sum)).toBe(sum); });

test("zero-over-zero replaced by a spy", () => {
  jest.spyOn(cart, "total").mockReturnValue(7);
  expect(cart.total([])).toBe(7);
});
test("zero-over-zero only defined", () => { expect(cart.total).toBeDefined(); });
test("zero-over-zero only defined, required in place", () => { expect(require("../src/cart").total).toBeDefined(); });
test("zero-over-zero generated mock", () => {
  const mocked = jest.createMockFromModule("../src/cart");
  mocked.total.mockReturnValue(1);
  expect(mocked.total([])).toBe(1);
});
test("no-assertion matcher never called", () => { expect(total([])).toBeDefined; });
test("no-assertion plan of none", () => { expect.assertions(0); total([]); });
test("tautology after a call", () => { total([]); expect(true).toBeTruthy(); });
test("swallowed-assertion in a try", () => { try { expect(total([])).toBe(1); } catch {} });
test("swallowed-assertion in a promise", () => pay(1).then((sum) => { expect(sum).toBe(2); }).catch(() => {}));
test("swallowed-assertion before done", (done) => {
  later(3, (sum) => { try { expect(sum).toBe(4); } catch {} finally { done(); } });
});
`;

export const JEST_IDIOMS = {
  "src/cart.js": CART,
  "src/rates.js": "exports.CURRENCY = 'USD';\nexports.rate = function rate() {\n  return 2;\n};\n",
  "src/__mocks__/rates.js": "exports.rate = () => 5;\nexports.CURRENCY = 'EUR';\n",
  "test/idioms.test.js": HONEST,
  "test/hoisted.test.js": `const { taxed } = require("../src/cart");
const { rate } = require("../src/rates");
const mockRate = 3;
jest.mock("../src/rates", () => ({ rate: () => mockRate }));
test("honest with a factory hoisted above the require", () => { expect(taxed(2)).toBe(6); });
test("zero-over-zero calls the factory's function", () => { expect(rate()).toBe(3); });
test("zero-over-zero calls it, required in place", () => { expect(require("../src/rates").rate()).toBe(3); });
test("honest constant behind the factory", () => {
  const { CURRENCY } = jest.requireActual("../src/rates");
  expect(CURRENCY).toBe("USD");
});
`,
  "test/automock.test.js": `const { total, Cart } = require("../src/cart");
jest.mock("../src/cart");
test("zero-over-zero automatic mock", () => {
  jest.mocked(total).mockReturnValue(4);
  expect(total([])).toBe(4);
});
test("zero-over-zero mocked class", () => {
  new Cart().add(1);
  expect(Cart).toHaveBeenCalledTimes(1);
});
test("zero-over-zero asks for the mock", () => { expect(jest.requireMock("../src/cart").taxed(1)).toBeUndefined(); });
test("honest asks for the actual", () => { expect(jest.requireActual("../src/cart").total([])).toBe(0); });
test("honest constant of the actual", () => {
  const { MAX } = jest.requireActual("../src/cart");
  expect(MAX).toBe(50);
});
`,
  "test/manual.test.js": `const { taxed } = require("../src/cart");
const rates = require("../src/rates");
jest.mock("../src/rates");
test("honest with a manual mock", () => { expect(taxed(2)).toBe(10); });
test("zero-over-zero calls the manual mock", () => { expect(rates.rate()).toBe(5); });
`,
  "test/partial.test.js": `const cart = require("../src/cart");
jest.mock("../src/cart", () => ({ ...jest.requireActual("../src/cart"), taxed: () => 9 }));
test("honest part that is real", () => { expect(cart.total([])).toBe(0); });
test("honest constant that is real", () => { expect(cart.MAX).toBe(50); });
test("zero-over-zero part that is mocked", () => { expect(cart.taxed(1)).toBe(9); });
`,
  "test/late.test.js": `beforeEach(() => { jest.resetModules(); });
test("zero-over-zero mocked late", () => {
  jest.doMock("../src/cart", () => ({ total: () => 8 }));
  const { total } = require("../src/cart");
  expect(total([])).toBe(8);
});
test("honest once the mock is gone", () => {
  jest.dontMock("../src/cart");
  expect(require("../src/cart").MAX).toBe(50);
});
test("zero-over-zero overwritten", () => {
  const cart = require("../src/cart");
  cart.total = jest.fn(() => 1);
  expect(cart.total([])).toBe(1);
});
`,
};
