import { expect, test } from "vitest";
import { commandsOfScript } from "../../../../src/collect/shell-words.ts";

test("follows the scripts that a script starts, with their variables and arguments", () => {
  const scripts = { test: "TZ=UTC npm run unit -- --test-only", unit: "node --test" };
  expect(commandsOfScript(scripts, "test")).toEqual([{ words: ["node", "--test", "--test-only"], env: { TZ: "UTC" } }]);
});

test("ends at a script that starts itself, or is no text", () => {
  expect(commandsOfScript({ test: "npm test && npm run odd && lint", odd: 3 }, "test")).toEqual([
    { words: ["lint"], env: {} },
  ]);
});
