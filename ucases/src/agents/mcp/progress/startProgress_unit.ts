import { expect, onTestFinished, test, vi } from "vitest";
import { startProgress } from "../../../../../src/agents/mcp/progress.ts";

function noticesFor(_meta) {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const sent = [];
  const { tell, end } = startProgress({ _meta, sendNotification: async ({ params }) => sent.push(params) });
  tell("Starting run");
  vi.advanceTimersByTime(5000);
  end();
  vi.advanceTimersByTime(60_000);
  return sent;
}

test("a silent call repeats its last step with a higher number, until it ends", () => {
  expect(noticesFor({ progressToken: 0 })).toEqual([
    { progressToken: 0, progress: 1, message: "Starting run" },
    { progressToken: 0, progress: 2, message: "Starting run" },
  ]);
});

test("a client that did not ask for progress gets none", () => {
  expect(noticesFor(undefined)).toEqual([]);
});
