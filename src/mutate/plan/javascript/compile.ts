// Compiles all of a file's mutants into one text. Each waits behind a call of a global, so the code still works where
// that global is missing: in a child process, or when a function is turned into a string and run elsewhere.
import { type Parsed, parseJavaScript } from "../../../source/javascript/parse.ts";
import { walk } from "../../../source/javascript/walk.ts";
import { HARMLESS, SWITCH } from "../../execute/worker/protocol.ts";
import { applyEdit, type Edit, type Site, type Span } from "../mutant.ts";

type Numbered = Edit & { number: number };

interface Wrap extends Span {
  open: string;
  close: string;
  layer: number;
}

/** Of two wraps around the same code, the earlier layer is the outer. */
const LAYERS = { loop: 0, statement: 1, lead: 2, harmless: 3, expression: 4, ownHarmless: 5 };

/** A module may have a `globalThis` of its own. */
const isOn = (number: number | ""): string => `typeof ${SWITCH} === "function" && ${SWITCH}(${number})`;

function wrapsOf(text: string, { number, start, end, replacement }: Numbered, site: Site): Wrap[] {
  if (site.form === "exit") return [{ ...site, open: `;if (${isOn(number)}) return;`, close: "", layer: 0 }];
  if (site.form === "statement") {
    return [{ ...site, open: `if (${isOn(number)}) {} else `, close: "", layer: LAYERS.statement }];
  }
  const mutated = text.slice(site.start, start) + replacement + text.slice(end, site.end);
  // A function in a conditional takes no name from its binding, but one in an object takes the key's.
  const key = site.name && `[${JSON.stringify(site.name)}]`;
  const original = key ? { open: `{ ${key}: `, close: ` }${key}` } : { open: "", close: "" };
  const choice = `(${isOn(number)} ? (${mutated}) : (${original.open}`;
  const wraps = [{ ...site, open: choice, close: `${original.close}))`, layer: LAYERS.expression }];
  const { harmless } = site;
  if (!harmless) return wraps;
  const isOwn = harmless.start === site.start && harmless.end === site.end;
  const open = `(typeof ${HARMLESS} === "function" ? ${HARMLESS} : (it) => it)((`;
  const close = `), ${number}, "${harmless.when}")`;
  return [...wraps, { ...harmless, open, close, layer: isOwn ? LAYERS.ownHarmless : LAYERS.harmless }];
}

function render(text: string, wraps: Wrap[]): string {
  const isPoint = (wrap: Wrap): number => Number(wrap.start === wrap.end);
  wraps.sort((a, b) => a.start - b.start || isPoint(b) - isPoint(a) || b.end - a.end || a.layer - b.layer);
  const open: Wrap[] = [];
  let out = "";
  let at = 0;
  function copyTo(offset: number): void {
    for (let last = open.at(-1); last && last.end <= offset; last = open.at(-1)) {
      out += text.slice(at, last.end) + last.close;
      at = last.end;
      open.pop();
    }
    out += text.slice(at, offset);
    at = offset;
  }
  for (const wrap of wraps) {
    copyTo(wrap.start);
    out += wrap.open;
    open.push(wrap);
  }
  copyTo(text.length);
  return out;
}

function loopCounters({ program }: Parsed): Wrap[] {
  const wraps: Wrap[] = [];
  walk(program, (node) => {
    if (!/^(For|ForOf|While|DoWhile)Statement$/.test(node.type) || !("body" in node)) return;
    const { start, end } = node.body as Span;
    wraps.push({ start, end, open: `{${isOn("")};`, close: "}", layer: LAYERS.loop });
  });
  return wraps;
}

/** `countsLoops` makes each turn of a loop count toward the step budget. */
export function compileMutants(parsed: Parsed, mutants: Numbered[], countsLoops = true): string {
  const { text, program } = parsed;
  const wraps = mutants.flatMap((each) => (each.site ? wrapsOf(text, each, each.site) : []));
  const parenthesised = new Set(wraps.filter((wrap) => wrap.open.startsWith("(")).map((wrap) => wrap.start));
  walk(program, (node) => {
    if (node.type === "ExpressionStatement" && parenthesised.has(node.start)) {
      // A statement that began with a parenthesis would continue the line above, where semicolons are left out.
      const { start, end } = node.expression;
      wraps.push({ start, end, open: "0, ", close: "", layer: LAYERS.lead });
    }
  });
  return render(text, countsLoops ? wraps.concat(loopCounters(parsed)) : wraps);
}

/** The file with one mutant written into it. It ends with that mutant's switch, which does nothing but show that it was used. */
export function compilePlainMutant({ path, text }: Parsed, mutant: Numbered, countsLoops: boolean): string {
  const parsed = parseJavaScript(path, applyEdit(path, text, mutant));
  const end = Math.max(0, ...parsed.program.body.map((statement) => statement.end));
  const mark = { start: end, end, open: `;if (${isOn(mutant.number)}) {}`, close: "", layer: 0 };
  return render(parsed.text, [mark, ...(countsLoops ? loopCounters(parsed) : [])]);
}

/** The edits that leave the file valid. One that did not would break every mutant of the file, so it is halved out. */
export function compilable(parsed: Parsed, edits: Edit[]): Edit[] {
  try {
    parseJavaScript(
      parsed.path,
      compileMutants(
        parsed,
        edits.map((edit, number) => ({ ...edit, number })),
      ),
    );
    return edits;
  } catch {
    const half = edits.length >> 1;
    return half === 0 ? [] : [edits.slice(0, half), edits.slice(half)].flatMap((part) => compilable(parsed, part));
  }
}
