// Generated programs, and a way to run one with probes and see what they reported.
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { tieCompiled } from "../../src/collect/instrument/compiled-sources.ts";
import { instrumentProduct } from "../../src/collect/instrument/product.ts";
import { planProduct } from "../../src/collect/instrument/product-plan.ts";
import { traceMapOf } from "../../src/collect/instrument/source-maps.ts";
import { tieToItself } from "../../src/collect/instrument/tie.ts";
import { FIRST_POINT } from "../../src/collect/probe/protocol.ts";
import { parseJavaScript } from "../../src/source/javascript/parse.ts";
import { pointsOf } from "../../src/source/javascript/points.ts";

export const { statement: programs } = fc.letrec<{ statement: string; value: string }>((tie) => {
  const one = tie("statement");
  const value = tie("value");
  const made = (parts: fc.Arbitrary<string>[], join: (...texts: string[]) => string) =>
    fc.tuple(...parts).map((texts) => join(...texts));
  return {
    value: fc.oneof(
      { maxDepth: 2 },
      fc.nat(9).map((n) => `say(${n})`),
      made([value, value], (a, b) => `${a}&&${b}`),
      made([value, value], (a, b) => `say(((${a}||null)??\n(${b})))`),
      made([value, value, value], (a, b, c) => `say(${a}?\n${b}:\n${c})`),
      made([value], (a) => `say(((x=${a})=>y=>x)()())`),
      made([value], (a) => `say([say]?.[0]?.(${a}))`),
      made([one], (a) => `say(function(){\n${a}}())`),
      made([value, one], (a, b) => `say(new (class{\nf=${a};\nm(){\n${b}}\nidle(){}\n})().m())`),
    ),
    statement: fc.oneof(
      { maxDepth: 3 },
      made([value], (a) => `${a}\n`),
      made([value, one], (a, b) => `if(${a})\n${b}`),
      made([value, one, one], (a, b, c) => `if(${a})${b}else ${c}`),
      made([value], (a) => `if(${a}){}\n`),
      made([one], (a) => `for(let i=0;i<2;i++)${a}`),
      made([value, one], (a, b) => `switch(${a}){case 0:case 1:${b}default:}`),
      made([one, one], (a, b) => `try{${a}throw 1}catch{${b}}`),
      made([value], (a) => `{const f=()=>{},\nn=${a};say(f.name)}`),
      made([value], (a) => `{x:for(;;){if(${a});break x}}`),
      made([one], (a) => `{async function later(){\n${a}}\nlater()}`),
    ),
  };
});

export function runPlain(code: string, globals = {}) {
  const said: unknown[] = [];
  runInNewContext(code, { say: (value: unknown) => said.push(value) % 2, ...globals });
  return said;
}

interface Options {
  path?: string;
  trace?: boolean;
  compiled?: { code: string; map?: unknown };
}

/** Nothing comes back where the compiled text cannot be tied to the source. */
export function withProbes(text: string, { path = "a.js", trace = false, compiled }: Options = {}) {
  const source = parseJavaScript(path, text);
  const parsed = compiled ? parseJavaScript("compiled.js", compiled.code) : source;
  const points = pointsOf(parsed);
  const tied = compiled
    ? tieCompiled(source, compiled.code, points, traceMapOf(`/${path}`, compiled.map))
    : { parsed, points, ties: tieToItself(points) };
  if (!tied) return undefined;
  const { plan, placing } = planProduct(points, [tied], trace);
  return { plan, instrumented: instrumentProduct(parsed, points, { ...placing, key: "k" }) };
}

/** What the script passed to `say`, and the source's lines, functions and branches that its probes reported. */
export function runProbed(text: string, options?: Options) {
  const { plan, instrumented } = withProbes(text, options);
  const hit = new Set<number>();
  const said = runPlain(instrumented.code, { __proofline: { product: () => (probe: number) => void hit.add(probe) } });
  const points = [...hit].flatMap((probe) => plan.points[probe - FIRST_POINT] ?? []);
  const column = (at: number, least: number) =>
    [...new Set(points.map((point) => point[at]))].filter((each) => each >= least).sort((a, b) => a - b);
  const functions = column(2, 0).map((index) => plan.files[0].functions[index].name);
  return { code: instrumented.code, facts: { said, lines: column(1, 1), functions, branches: column(3, 0) } };
}
