import { expect, test } from "vitest";
import { createQueue } from "../../../../../src/agents/mcp/queue.ts";

test("work waits for the work before it, also when that fails, and never starts once it is cancelled", async () => {
  const queue = createQueue();
  const events = [];
  const { signal } = new AbortController();
  const cancel = new AbortController();
  async function failSlowly() {
    await new Promise(setImmediate);
    events.push("first");
    throw new Error("broken");
  }
  const all = [
    queue(failSlowly, signal),
    queue(() => events.push("cancelled"), cancel.signal),
    queue(() => events.push("third"), signal),
  ];
  cancel.abort();
  expect((await Promise.allSettled(all)).map(({ status }) => status)).toEqual(["rejected", "rejected", "fulfilled"]);
  expect(events).toEqual(["first", "third"]);
});
