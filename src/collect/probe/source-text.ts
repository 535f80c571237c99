import { ADDED, HIT, TELL, TRACE, TRACE_CLOSES, TRACE_OPENS } from "./protocol.ts";
import { hasReadScript } from "./reads.ts";

const PROBE = new RegExp(
  `else\\{${HIT}\\(\\d+\\)\\}|\\(${HIT}\\(\\d+\\),|\\b${HIT}\\(\\d+(,1)?\\);|${ADDED.replaceAll("*", "\\*")}[{});]`,
  "g",
);
const TRACING = new RegExp([TRACE_OPENS, TRACE_CLOSES].map((mark) => mark.replaceAll("*", "\\*")).join(".*?"), "g");
const OTHER_HIT = new RegExp(`\\b${HIT}\\(`, "g");
const ANY_TELL = new RegExp(`\\b(${TELL}|${TRACE})\\(`, "g");

/** A product function's text exactly as its compiler left it. Any other at least runs with no probe at hand. */
export function withoutProbes(text: string): string {
  if (!text.includes(HIT)) return text;
  return text
    .replace(TRACING, "")
    .replace(PROBE, "")
    .replace(OTHER_HIT, "((i,v)=>v)(")
    .replace(ANY_TELL, "((o,i,v)=>v)(");
}

/** From then on, a child process may be running a product function that no file of its holds. */
export const productText = { wasRead: false };

export const mayHoldProductText = (): boolean => productText.wasRead || hasReadScript();

export const EVALUATION_NOTE =
  "Some tests run text as code, by eval, Function or vm. Product code that runs so is not measured, and may only seem untested.";

/** Functions get turned into text and run elsewhere: in a browser page, a worker, a database. */
export function hideProbesFromText(): void {
  Function.prototype.toString = new Proxy(Function.prototype.toString, {
    apply(original, self, args) {
      const text = Reflect.apply(original, self, args) as string;
      productText.wasRead ||= text.includes(`${HIT}(`);
      return withoutProbes(text);
    },
  });
}
