import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { instrumentTestCode } from "../../../../../../src/collect/instrument/test-code/instrument.ts";
import { parseJavaScript } from "../../../../../../src/source/javascript/parse.ts";

const marked = (text: string) =>
  instrumentTestCode(parseJavaScript("a.test.js", text), "k", (path) => ({ path, kind: "source" })).instrumented.code;

function saidBy(code: string) {
  const said: unknown[] = [];
  const say = (value: unknown) => said.push(typeof value === "object" ? Object.keys(value ?? 0).join() : value) % 2;
  const cart = { total: say, Box: class {}, self: () => cart };
  const expect = (value: unknown) => ({ toBe: (other: unknown) => say(value) + say(other) });
  runInNewContext(code, { say, expect, require: () => cart, test: (_: string, body: () => void) => body() });
  return said;
}

const { statement } = fc.letrec<{ statement: string; value: string }>((tie) => {
  const one = tie("statement");
  const value = tie("value");
  const made = (parts: fc.Arbitrary<string>[], join: (...texts: string[]) => string) =>
    fc.tuple(...parts).map((texts) => join(...texts));
  return {
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom("say(1)", "kept", "kept++", "new Box", "new cart.Box()", "say({kept,Box})", "say(own.n)"),
      made([value], (a) => `total(${a})`),
      made([value], (a) => `cart.self()?.total(...[${a}])`),
      made([value], (a) => `say(kept=${a})`),
      made([value], (a) => `own.echo((0,${a}))`),
      made([value, value], (a, b) => `expect(${a}).toBe(${b})`),
      made([one], (a) => `say(function(){${a}}())`),
    ),
    statement: fc.oneof(
      { maxDepth: 3 },
      made([value], (a) => `${a}\n`),
      made([value, one], (a, b) => `try{if(${a})throw 1;else ${b}}catch{}`),
      made([one], (a) => `for(let i=0;i<2;i++)${a}`),
      made([one], (a) => `{let n=0;while(n++<2)${a}}`),
      made([value, one], (a, b) => `for(let i=0;i<2;i++){${a}\n${b}}`),
      made([one], (a) => `for(const row of [1,2])${a}`),
      made([one, one], (a, b) => `{${a}${b}}`),
      made([one], (a) => `test("t",()=>{${a}})\n`),
      made([value], (a) => `{let f;f=()=>${a};say(f.name);f()}`),
    ),
  };
});
const TOP = `const cart=require("./cart"),{total,Box}=cart;let kept=0;const own={n:1,echo(v){return say(v)+this.n}}\n`;

test("any test code does the same with marks as without, on the same lines", () => {
  fc.assert(
    fc.property(statement, (text) => {
      const code = marked(TOP + text);
      expect(saidBy(code)).toEqual(saidBy(TOP + text));
      expect(code.split("\n").length).toBe((TOP + text).split("\n").length + 2);
    }),
    { seed: 7, numRuns: 200 },
  );
});

test.each([
  'vi.mock("./cart", () => ({ total: () => expect(rate).toBe(1) }))',
  'jest.mock("./a", () => ({ rate })).mock("./b", () => ({ fee: global.fee }))',
  'j.mock("./cart", () => ({ rate }))',
  "const lifted = { rate }",
  "let count = $state(0)",
  "@Component({ imports: [Cart] }) class Host {}",
])("what a compiler reads for its shape stays as written: %s", (code) => {
  const top = 'import { jest as j } from "@jest/globals"; import { Cart } from "./cart"; let rate;';
  expect(marked(`${top} ${code}; jest.mock("./c", () => lifted);`)).toContain(code);
});

test("an import is followed through the CommonJS that a compiler makes of it", () => {
  const code = marked('const _cart = __importStar(require("./cart")); (0, _cart.total)(1);');
  const { uses } = JSON.parse(JSON.parse(/tests\((".*")\)/.exec(code)[1]));
  expect(uses).toMatchObject([{ path: "./cart", key: "total", how: "call" }]);
});
