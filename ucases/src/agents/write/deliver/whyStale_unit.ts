import { expect, test } from "vitest";
import type { Bench } from "../../../../../src/agents/write/bench.ts";
import { whyStale } from "../../../../../src/agents/write/deliver.ts";
import type { Target } from "../../../../../src/agents/write/targets.ts";
import { scratch } from "../../../../support/scratch.ts";

const path = "ucases/a/f_unit.js";
const lock = JSON.stringify({ formatVersion: 1, patterns: [{ glob: "ucases/**", hidden: false }], files: {} });
const after = (edits: Record<string, string>) =>
  whyStale(
    { root: scratch({ "a.js": "old" }), home: scratch({ "a.js": "old", ...edits }) } as Bench,
    { file: "a.js" } as Target,
    { path, text: "new" },
  );

test("a test is held back where its file or its source was changed or locked meanwhile", () => {
  expect(after({ "b.js": "another file" })).toBeUndefined();
  expect(after({ [path]: "the user's" })).toBe(`${path} was changed while the agent worked.`);
  expect(after({ "a.js": "edited" })).toBe("a.js was changed while the agent worked.");
  expect(after({ "proofline.lock": lock })).toContain("is locked");
});
