import { expect, test } from "vitest";
import { listFunctions } from "../../../../../src/agents/write/targets.ts";
import { scratch } from "../../../../support/scratch.ts";

const root = scratch({ "wrapped.js": "(function () {\n  function allow() {}\n})();\n", "a.js": "function a() {}\n" });
const all = { hasFile: () => true, hasCode: () => true };

test("targets that all lack a name are refused before anything is measured", async () => {
  await expect(listFunctions(root, ["wrapped.js"], all)).rejects.toThrow(/^wrapped.js: no function has a name/);
  expect(await listFunctions(root, ["wrapped.js", "a.js"], all)).toContainEqual({ file: "a.js", name: "a" });
});
