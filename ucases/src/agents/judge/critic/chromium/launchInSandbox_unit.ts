import { expect, test } from "vitest";
import { launchInSandbox } from "../../../../../../src/agents/judge/critic/chromium.ts";

async function launched(isRoot: boolean, refusal?: string) {
  const warnings: string[] = [];
  const launch = async (hasSandbox: boolean) =>
    hasSandbox && refusal ? Promise.reject(new Error(refusal)) : hasSandbox;
  return [await launchInSandbox(launch, (line) => warnings.push(line), isRoot), ...warnings];
}

test("the sandbox is used where there can be one, and its lack is said with the cause", async () => {
  expect(await launched(false)).toEqual([true]);
  expect(await launched(true)).toEqual([false, expect.stringContaining("as root")]);
  expect(await launched(false, "Chromium sandboxing failed!")).toEqual([false, expect.stringContaining("namespaces")]);
});

test("no other failure to start takes the sandbox away", async () => {
  await expect(launched(false, "Timeout 180000ms exceeded.")).rejects.toThrow("Timeout");
});
