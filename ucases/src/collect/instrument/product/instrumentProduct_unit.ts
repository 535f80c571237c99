import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { instrumentProduct } from "../../../../../src/collect/instrument/product.ts";
import { parseJavaScript } from "../../../../../src/source/javascript/parse.ts";
import { pointsOf } from "../../../../../src/source/javascript/points.ts";

/** Runs a script with probes, and gives what it passed to `say` and the lines that its probes reported. */
function runProbed(text: string, trace = false) {
  const parsed = parseJavaScript("a.js", text);
  const points = pointsOf(parsed);
  const { code } = instrumentProduct(parsed, points, { key: "k", paths: ["a.js"], trace });
  const [said, lines] = [[] as unknown[], new Set<number>()];
  const hit = (index: number) => void (points.points[index]?.line && lines.add(points.points[index].line));
  runInNewContext(code, { say: (value: unknown) => said.push(value) % 2, __proofline: { product: () => hit } });
  return { code, said, lines: [...lines].sort((a, b) => a - b) };
}

const { statement } = fc.letrec<{ statement: string; value: string }>((tie) => {
  const [one, value] = [tie("statement"), tie("value")];
  const made = (parts: fc.Arbitrary<string>[], join: (...texts: string[]) => string) =>
    fc.tuple(...parts).map((texts) => join(...texts));
  return {
    value: fc.oneof(
      { maxDepth: 2 },
      fc.nat(9).map((n) => `say(${n})`),
      made([value, value], (a, b) => `${a}&&${b}`),
      made([value, value, value], (a, b, c) => `say(${a}?${b}:${c})`),
      made([value], (a) => `say(((x=${a})=>y=>x)()())`),
      made([one], (a) => `say(function(){${a}}())`),
    ),
    statement: fc.oneof(
      { maxDepth: 3 },
      made([value], (a) => `${a}\n`),
      made([value, one], (a, b) => `if(${a})${b}`),
      made([value, one, one], (a, b, c) => `if(${a})${b}else ${c}`),
      made([one], (a) => `for(let i=0;i<2;i++)${a}`),
      made([value, one], (a, b) => `switch(${a}){case 0:case 1:${b}default:}`),
      made([one, one], (a, b) => `try{${a}throw 1}catch{${b}}`),
      made([value], (a) => `{const f=()=>{},n=${a};say(f.name)}`),
      made([value], (a) => `{x:for(;;){if(${a});break x}}`),
    ),
  };
});

test("any program does the same with probes and traces as without, on the same lines", () => {
  fc.assert(
    fc.property(statement, fc.boolean(), (text, trace) => {
      const plain: unknown[] = [];
      runInNewContext(text, { say: (value: unknown) => plain.push(value) % 2 });
      const { said, code } = runProbed(text, trace);
      expect(said).toEqual(plain);
      expect(code.split("\n").length).toBe(text.split("\n").length + 2);
    }),
    { seed: 7, numRuns: 150 },
  );
});

test("a line after a throw is not reported, and neither is a function that is only defined", () => {
  expect(runProbed("const f = () => say(1);\ntry {\n  null.x;\n  f();\n} catch {}").lines).toEqual([2, 3]);
});

test("a directive stays first", () => {
  expect(runProbed('function f() { "use strict"; say(this); }\nf();').said).toEqual([undefined]);
});
