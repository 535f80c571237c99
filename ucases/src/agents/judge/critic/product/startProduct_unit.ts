import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startProduct } from "../../../../../../src/agents/judge/critic/product.ts";
import { freePort, listen } from "../../../../../support/loopback.ts";
import { scratch } from "../../../../../support/scratch.ts";

async function start(command, more = {}) {
  const url = `http://127.0.0.1:${await freePort()}`;
  return startProduct({
    root: scratch(),
    start: command,
    url,
    ready: 60,
    signal: new AbortController().signal,
    ...more,
  });
}

test("nothing is started where something answers already", async () => {
  const root = scratch();
  const url = await listen((_, response) => response.end());
  await expect(start("touch started", { root, url })).rejects.toThrow(/already answers/);
  expect(existsSync(join(root, "started"))).toBe(false);
});

test("a product that ends at once is reported with its last words", async () => {
  await expect(start("echo no database; exit 4")).rejects.toThrow(/exit 4 \(no database\)/);
});

test("a product that never answers is given up", async () => {
  await expect(start("sleep 200", { ready: 0.1 })).rejects.toThrow(/did not answer in the 0.1 s/);
});
