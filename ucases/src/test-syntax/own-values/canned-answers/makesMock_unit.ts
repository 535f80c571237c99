import { expect, test, vi } from "vitest";
import { collectTests } from "../../../../support/in-process.ts";

function stub(host, key) {
  const made = Object.assign(() => ++made.callCount, { isSinonProxy: true, callCount: 0 });
  if (host) host[key] = made;
  return made;
}

test("a Sinon stub that only the test calls is a stand-in, and one that the product can reach is not", async () => {
  vi.stubGlobal("sinon", { stub });
  const { codes } = await collectTests(`
test("own", () => { double(1); const stub = sinon.stub(); stub(); expect(stub.callCount).toBe(1); });
test("given", () => { const stub = sinon.stub(); each(stub); expect(stub.callCount).toBe(1); });
test("replacing", () => { const stub = sinon.stub(console, "own"); each(console.own); delete console.own; expect(stub.callCount).toBe(1); });`);
  expect(["own", "given", "replacing"].map(codes)).toEqual([["stand-in"], [], []]);
});
