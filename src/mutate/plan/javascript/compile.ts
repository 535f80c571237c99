// Compiles all of a file's mutants into one text. Each waits behind a call of a global, so the code still works where
// that global is missing: in a child process, or when a function is turned into a string and run elsewhere.
import { type Parsed, parseJavaScript } from "../../../source/javascript/parse.ts";
import { walk } from "../../../source/javascript/walk.ts";
import { HARMLESS, SWITCH } from "../../execute/worker/protocol.ts";
import type { Edit, Site, Span } from "../mutant.ts";

type Numbered = Edit & { number: number };

interface Wrap extends Span {
  open: string;
  close: string;
  layer: number;
}

/** Of two wraps around the same code, the earlier layer is the outer. */
const LAYERS = { loop: 0, statement: 1, lead: 2, harmless: 3, expression: 4, ownHarmless: 5 };

const isOn = (number: number | ""): string => `globalThis.${SWITCH}?.(${number})`;

function wrapsOf(text: string, { number, start, end, replacement }: Numbered, site: Site): Wrap[] {
  if (site.form === "exit") return [{ ...site, open: `;if (${isOn(number)}) return;`, close: "", layer: 0 }];
  if (site.form === "statement") {
    return [{ ...site, open: `if (${isOn(number)}) {} else `, close: "", layer: LAYERS.statement }];
  }
  const mutated = text.slice(site.start, start) + replacement + text.slice(end, site.end);
  const wraps = [{ ...site, open: `(${isOn(number)} ? (${mutated}) : (`, close: "))", layer: LAYERS.expression }];
  const { harmless } = site;
  if (!harmless) return wraps;
  const isOwn = harmless.start === site.start && harmless.end === site.end;
  const open = `(globalThis.${HARMLESS} ?? ((it) => it))((`;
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

/** With no mutants, it only makes the file's loops count toward the step budget. */
export function compileMutants({ text, program }: Parsed, mutants: Numbered[]): string {
  const wraps = mutants.flatMap((each) => (each.site ? wrapsOf(text, each, each.site) : []));
  const parenthesised = new Set(wraps.filter((wrap) => wrap.open.startsWith("(")).map((wrap) => wrap.start));
  walk(program, (node) => {
    if (node.type === "ExpressionStatement" && parenthesised.has(node.start)) {
      // A statement that began with a parenthesis would continue the line above, where semicolons are left out.
      const { start, end } = node.expression;
      wraps.push({ start, end, open: "0, ", close: "", layer: LAYERS.lead });
    } else if (/^(For|ForOf|While|DoWhile)Statement$/.test(node.type) && "body" in node) {
      const { start, end } = node.body as Span;
      wraps.push({ start, end, open: `{${isOn("")};`, close: "}", layer: LAYERS.loop });
    }
  });
  return render(text, wraps);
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
