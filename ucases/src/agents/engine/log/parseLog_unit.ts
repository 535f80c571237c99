import fc from "fast-check";
import { expect, test } from "vitest";
import { parseLog } from "../../../../../src/agents/engine/log.ts";

test("a log that is cut at any byte gives exactly the events that are whole", () => {
  const property = fc.property(fc.array(fc.string({ unit: "binary" })), fc.nat(), (texts, seed) => {
    const events = texts.map((text) => ({ type: "prompt", run: "r", text }));
    const lines = events.map((event) => `${JSON.stringify(event)}\n`);
    const bytes = Buffer.from(lines.join(""));
    const cut = seed % (bytes.length + 1);
    const whole = events.filter((_, at) => Buffer.byteLength(lines.slice(0, at + 1).join("")) - 1 <= cut);
    expect(parseLog(bytes.subarray(0, cut))).toEqual(whole);
  });
  fc.assert(property, { seed: 19 });
});

test("lines that are no events are skipped", () => {
  const event = { type: "end", run: "r" };
  expect(parseLog(Buffer.from(`null\n3\n\n{}\n\0\0\n${JSON.stringify(event)}\r\n`))).toEqual([event]);
});
