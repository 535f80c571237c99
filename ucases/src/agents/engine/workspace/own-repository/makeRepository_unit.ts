import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeRepository } from "../../../../../../src/agents/engine/workspace/own-repository.ts";
import { scratch } from "../../../../../support/scratch.ts";

test("an index that is put back keeps its time, without which git misses an edit of the same size and second", () => {
  const copy = scratch({ "a.js": "1" });
  const putBack = makeRepository(copy, scratch());
  const written = statSync(join(copy, ".git/index")).mtimeMs;
  putBack();
  expect(Math.abs(statSync(join(copy, ".git/index")).mtimeMs - written)).toBeLessThan(2);
});
