import { expect, test } from "vitest";
import { versionNotes } from "../../../../src/runners/internals.ts";

test("notes a major version past the tested ones, and no other", () => {
  expect(versionNotes("Jest", "30.9.0", 30)).toEqual([]);
  expect(versionNotes("Jest", "31.0.0-alpha.1", 30)).toEqual([
    { type: "note", message: expect.stringContaining("Jest 31.0.0-alpha.1 is newer than the 30.x") },
  ]);
});
