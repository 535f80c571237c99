import { expect, test } from "vitest";
import { collectTests } from "../../../../support/in-process.ts";

test.each([
  ['vi.spyOn(host, "f");', ["a spy on host.f"]],
  ['vi.stubGlobal("region", "eu");', ["a stub of the global region"]],
  ['vi.spyOn(host, "f").mockRestore();', undefined],
  ['const real = crypto; vi.stubGlobal("crypto", 1); vi.stubGlobal("crypto", real);', undefined],
  ['const own = { f() {} }; vi.spyOn(own, "f");', undefined],
])("%s leaves %j to the next test", async (body, leaks) => {
  const { evidence } = await collectTests(`
    const host = { f() {} };
    test("first", () => { ${body} host.f(); });
    test("next", () => {});`);
  expect(evidence("first").leaks).toEqual(leaks);
});

test("a test that puts the real clock back after another's leak has leaked nothing", async () => {
  const { evidence } = await collectTests(`
    test("leaks", () => { vi.useFakeTimers(); });
    test("tidies", () => { vi.useFakeTimers(); vi.useRealTimers(); });
    test("next", () => {});`);
  expect([evidence("leaks").leaks, evidence("tidies").leaks]).toEqual([["a fake clock"], undefined]);
});
