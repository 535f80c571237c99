// Generated async programs whose call trees are known, and a way to run one under a real tracer.
import { setImmediate } from "node:timers/promises";
import { createContext, runInContext } from "node:vm";
import fc from "fast-check";
import { assembleTrace } from "../../src/collect/assemble/trace.ts";
import { stepsFor } from "../../src/collect/probe/call-stack.ts";
import { noteTestCode } from "../../src/collect/probe/origin.ts";
import { Tracer } from "../../src/collect/probe/trace.ts";
import type { Trace } from "../../src/model/test-evidence.ts";
import { withProbes } from "./programs.ts";

const KINDS = ["function", "async function", "function*", "async function*"] as const;
interface Shape {
  kind: (typeof KINDS)[number];
  throws: boolean;
  /** Each picks one of the ways in which the function can call that child, and one of its ways to pause after. */
  steps: [child: Shape, way: number, pause: number][];
}

const shapesOf = (depth: number): fc.Arbitrary<Shape> =>
  fc.record({
    kind: fc.constantFrom(...KINDS),
    throws: fc.nat(3).map((n) => n === 1),
    steps:
      depth === 0 ? fc.constant([]) : fc.array(fc.tuple(shapesOf(depth - 1), fc.nat(99), fc.nat(99)), { maxLength: 3 }),
  });

/** The text, and `caller>callee` for each pair that may occur. Each function says its name as it begins. */
function programOf(root: Shape) {
  const functions: string[] = [];
  const edges = new Set(["test>f0"]);
  let count = 0;
  function define({ kind, throws, steps }: Shape): string {
    const me = `f${count++}`;
    const [isAsync, isGenerator] = [kind.startsWith("async"), kind.endsWith("*")];
    const pauses = [
      "",
      ...(isAsync ? ["await 0", "await ticks(3)", "await turn()", "await{then:go}", "await await ticks(1)"] : []),
      ...(isAsync ? ["await Promise.reject(1)", "for await(const x of [1,2])break", "say(4/await 2)"] : []),
      ...(isGenerator ? ["yield", "say(yield 1?2:3)", "yield*[1,2]", "yield()=>0"] : []),
    ];
    const statements = steps.map(([child, way, pause]) => {
      const f = define(child);
      const direct = [`${me}>${f}`];
      const inCallback = [`${me}>${me} › callback`, `${me} › callback>${f}`];
      const later = [`${me}~${me} › callback`, `${me} › callback>${f}`];
      const ways: [string, string[]][] = [];
      if (!child.kind.endsWith("*")) {
        ways.push([`drop(${f}())`, direct], [`[1,2].map(()=>drop(${f}()))`, direct], [`soon(${f})`, [`?>${f}`]]);
        ways.push([`soon(()=>${f}())`, later], [`drop(ticks(2).then(()=>${f}()))`, later]);
        ways.push([`drop(Promise.all([1,3].map(async n=>{await ticks(n);await ${f}()})))`, inCallback]);
        if (isAsync) ways.push([`await ${f}()`, direct], [`await Promise.all([drop(${f}()),${f}()])`, direct]);
        if (isAsync) ways.push([`try{await Promise.reject(1)}catch{await ${f}()}`, direct]);
        if (isAsync) ways.push([`try{await Promise.reject(1)}finally{drop(${f}())}`, direct]);
        if (isAsync) ways.push([`a:for(;;){b:for await(const x of [1]){drop(${f}());break a}}`, direct]);
      } else {
        const canFollow = isAsync || child.kind === "function*";
        ways.push([`drop(${f}().next())`, direct]);
        if (child.kind === "function*") ways.push([`[...${f}()]`, direct], [`for(const x of ${f}())break`, direct]);
        if (isAsync) ways.push([`for await(const x of ${f}())say(1)`, direct]);
        if (isAsync) ways.push([`if(1)a:for await(const x of ${f}())if(1)break a`, direct]);
        if (isGenerator && canFollow) ways.push([`yield*${f}()`, direct], [`yield* ${f}()`, direct]);
      }
      const [text, made] = ways[way % ways.length];
      for (const edge of made) edges.add(edge);
      return `try{${text}}catch(e){say("caught "+e)}\ntry{${pauses[pause % pauses.length]}}catch{}\n`;
    });
    edges.add(`${me}>last`);
    const end = throws ? `throw "${me}"` : isAsync ? "return ticks(1)" : "";
    functions.push(`${kind} ${me}(){say("${me}");\ntry{${statements.join("")}${end}}finally{say("last");last()}}`);
    return me;
  }
  define({ ...root, kind: "async function" });
  return { text: `${functions.join("\n")}\nfunction last(){}`, edges };
}

export const asyncPrograms = shapesOf(3).map(programOf);

// The last line counts turns of the microtask queue, so that one turn more or less shows in what is said.
const LIBRARY = `
const drop = (value) => void value?.then?.(null, () => say("rejected"));
const go = (resolve) => resolve();
const ticks = (n) => (n ? Promise.resolve().then(() => ticks(n - 1)) : Promise.resolve());
const soon = (callback) => void timers.push(() => { try { drop(callback()); } catch {} });
const turn = () => new Promise(soon);
const count = (n) => n < 60 && Promise.resolve().then(() => { say(n); count(n + 1); });`;

/** Runs a script, then `test` as test code, until nothing is left to do. */
export async function runAsync(code: string, test: string, globals = {}) {
  const said: unknown[] = [];
  const timers: (() => void)[] = [];
  const context = createContext({ say: (value: unknown) => said.push(value), timers, ...globals });
  runInContext(LIBRARY, context, "/p/library.js");
  runInContext(code, context, "/p/a.js");
  runInContext(`count(0);${test}`, context, "/p/a.test.js");
  for (await setImmediate(); timers.length > 0; await setImmediate()) timers.shift()();
  return said;
}

export async function runTraced(text: string, test: string, options = {}) {
  const { plan, instrumented } = withProbes(text, { trace: true, ...options });
  const tracer = new Tracer(() => true);
  noteTestCode("a.test.js");
  const __proofline = { product: () => () => {}, steps: (key: string) => stepsFor(key, () => [tracer]) };
  const said = await runAsync(instrumented.code, test, { __proofline });
  const trace = assembleTrace(
    tracer.end(),
    ([, index]) => plan.callees[index],
    () => undefined,
  );
  return { said, trace, edges: edgesOf(trace) };
}

/** For each call, `caller>callee`, `?>callee`, or `maker~callee` for a callback that ran later. */
export function edgesOf({ events, calls, callees }: Trace): string[] {
  const names = new Map(events.map(([, id, callee]) => [id, callees[callee].name]));
  return calls.map(({ caller, madeBy }, id) => {
    const from = madeBy === undefined ? `${names.get(caller as number) ?? caller ?? "?"}>` : `${names.get(madeBy)}~`;
    return from + names.get(id);
  });
}
