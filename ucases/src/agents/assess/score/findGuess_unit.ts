import { expect, test } from "vitest";
import type { Assessment } from "../../../../../src/agents/assess/assessment.ts";
import { findGuess, guessesOf } from "../../../../../src/agents/assess/score.ts";
import { commit, git, repository } from "../../../../support/git.ts";

test("the newest guess from before the fix is scored, and none from after it", () => {
  const root = repository({ "a.js": "1" });
  const before = git(root, "rev-parse", "HEAD");
  const fix = commit(root, { "a.js": "2" });
  const guesses = [before, before, fix].map(
    (at, n) => ({ id: `bug-${n}`, input: "It breaks\n", commit: at }) as Assessment,
  );
  expect(findGuess(guesses, "It breaks", { root, fix }).id).toBe("bug-1");
  expect(guessesOf(guesses, "It breaks")).toHaveLength(3);
  expect(() => findGuess(guesses, "bug-2", { root, fix })).toThrow("had the fix already");
  expect(() => findGuess(guesses, "Another", { root, fix })).toThrow("No guess is saved");
});
