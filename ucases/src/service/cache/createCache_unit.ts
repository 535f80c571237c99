import { expect, test } from "vitest";
import { createCache } from "../../../../src/service/cache.ts";

test("it makes a value once, and drops the least recently used past its budget", async () => {
  const cache = createCache<string>(2, () => 1);
  const made: string[] = [];
  const get = (key: string) => cache.get(key, async () => String(made.push(key)));
  await Promise.all([get("a"), get("a")]);
  for (const key of "bacab") await get(key);
  expect(made.join("")).toBe("abcb");
});

test("a failure is tried again", async () => {
  const cache = createCache<string>(2, () => 1);
  await expect(cache.get("a", () => Promise.reject(new Error("down")))).rejects.toThrow("down");
  expect(await cache.get("a", async () => "up")).toBe("up");
});
