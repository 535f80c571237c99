import { HIT, TELL } from "./protocol.ts";

const HIT_STATEMENT = new RegExp(`\\b${HIT}\\(\\d+\\)(;\\s*|,\\s*)`, "g");
const OTHER_HIT = new RegExp(`\\b${HIT}\\(`, "g");
const ANY_TELL = new RegExp(`\\b${TELL}\\(`, "g");

/** A function's text that runs with no probe at hand. */
export function withoutProbes(text: string): string {
  if (!text.includes(HIT)) return text;
  return text.replace(HIT_STATEMENT, "").replace(OTHER_HIT, "((i,v)=>v)(").replace(ANY_TELL, "((o,i,v)=>v)(");
}

/** Functions get turned into text and run elsewhere: in a browser page, a worker, a database. */
export function hideProbesFromText(): void {
  Function.prototype.toString = new Proxy(Function.prototype.toString, {
    apply: (original, self, args) => withoutProbes(Reflect.apply(original, self, args) as string),
  });
}
