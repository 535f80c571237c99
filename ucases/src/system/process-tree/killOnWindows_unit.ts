import { expect, test, vi } from "vitest";
import { killOnWindows } from "../../../../src/system/process-tree.ts";

test("names to taskkill only a child that still runs", () => {
  const run = vi.fn();
  killOnWindows({ pid: 40, exitCode: 0, signalCode: null }, run);
  killOnWindows({ pid: 44, exitCode: null, signalCode: "SIGTERM" }, run);
  killOnWindows({ pid: undefined, exitCode: null, signalCode: null }, run);
  killOnWindows({ pid: 48, exitCode: null, signalCode: null }, run);
  expect(run.mock.calls).toEqual([["taskkill", ["/pid", "48", "/t", "/f"]]]);
});
