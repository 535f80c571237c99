import { transformSync } from "esbuild";
import fc from "fast-check";
import { expect, test } from "vitest";
import { programs, runProbed, withProbes } from "../../../../support/programs.ts";

const compile = (text: string, options = {}) =>
  transformSync(text, { loader: "ts", sourcemap: true, sourcefile: "a.ts", ...options });
const after = (text: string, options = {}) => runProbed(text, { path: "a.ts", compiled: compile(text, options) }).facts;

test.each([
  ["only strips types", {}],
  ["lowers classes, async functions and optional chains", { target: "es2015" }],
  ["puts all on one line", { minifyWhitespace: true, keepNames: true }],
])("after a compiler that %s, any program gives the facts of its source", (_, options) => {
  fc.assert(
    fc.property(programs, (text) => {
      const { said, ...facts } = runProbed(text, { path: "a.ts" }).facts;
      expect(after(text, options)).toMatchObject(facts);
    }),
    { seed: 11, numRuns: 80 },
  );
});

test("what a compiler adds to a class enters none of its functions", () => {
  const text = `const mark = (...all: unknown[]): any => {};
@mark class A {
  constructor(private readonly n: number) {}
  @mark idle() {}
  @mark busy(@mark n: number) { return n; }
}`;
  const options = { tsconfigRaw: { compilerOptions: { experimentalDecorators: true } } };
  expect(after(text, options).functions).toEqual(["mark"]);
  expect(after(`${text}\nnew A(1).idle();`, options).functions).toEqual(["mark", "A.constructor", "A.idle"]);
});

test("a statement that the compiler erases is passed with its neighbours, and dead code stays missed", () => {
  const text =
    "function f(n) {\n  console.log(n);\n  say(n);\n  console.log(n);\n  return;\n  console.log(n);\n}\nf(1);";
  expect(after(text, { drop: ["console"] }).lines).toEqual([2, 3, 4, 5, 8]);
});

test("a map that only ties lines is enough for functions and branches that share one", () => {
  const text =
    "const f = (n) => {\n  if (n) say(1); else say(2);\n  return [() => say(3), () => say(4)];\n};\nf(0)[1]();";
  const code = `const helper = () => 0;\n${text.replace("[", "[() => helper(), ").replace("[1]", "[2]")}`;
  const map = { version: 3, sources: ["a.ts"], names: [], mappings: ";AAAA;AACA;AACA;AACA;AACA" };
  expect(runProbed(text, { path: "a.ts", compiled: { code, map } }).facts).toEqual(runProbed(text).facts);
});

test.each([
  ["puts text before the first line", (code: string) => `const env = { mode: "test", on: () => 1 };${code}`],
  [
    "rewrites an import in the middle of a line",
    (code: string) => code.replace('"./a"', '"/a/much/longer/path/to/a.ts"'),
  ],
])("a plugin that %s, and gives no map, changes no fact", (_, change) => {
  const text = `type Api = { on: number };
const isOn = (api: Api) => !!api.on && say(1), idle = (api: Api) => api.on;
function load() {
  return [() => import("./a"), (value: number) => say(value), (other: number) => other && say(other)];
}
isOn({ on: 1 });
load()[1](2);`;
  const { code, map } = compile(text);
  expect(runProbed(text, { path: "a.ts", compiled: { code: change(code), map } }).facts).toEqual(after(text));
});

test("a map that a later plugin has made wrong is not believed", () => {
  const text = "function f(n) {\n  if (n) return 1;\n  say(2);\n  say(3);\n  return 2;\n}";
  const { code, map } = compile(text);
  expect(withProbes(text, { path: "a.ts", compiled: { code: `say(0);\nsay(0);\n${code}`, map } })).toBeUndefined();
});

test("with no map, text of the same shape is tied in order, and any other is not", () => {
  const text = "function f(n: number) {\n  if (n) return 1;\n  return 2;\n}\nf(0);";
  const code = "function f(n) { if (n) return 1; return 2; } f(0);";
  expect(runProbed(text, { path: "a.ts", compiled: { code } }).facts.lines).toEqual([2, 3, 5]);
  expect(withProbes(text, { path: "a.ts", compiled: { code: `say(0); ${code}` } })).toBeUndefined();
});
