import { expect, test } from "vitest";
import { denoCommand } from "../../../../../src/runners/deno/script.ts";

test("joins the task's flags with the user's, who has the last word", () => {
  const tasks = { test: "deno lint && deno test -RW=tmp --filter slow --coverage src -- one" };
  expect(denoCommand(tasks, ["--filter", "quick", "a_test.ts"])).toEqual({
    flags: ["--allow-read", "--allow-write=tmp", "--filter=quick"],
    paths: ["src"],
    asked: ["a_test.ts"],
    passed: ["one"],
    env: {},
  });
});

test("refuses to let Deno choose a shard", () => {
  expect(() => denoCommand({}, ["--shard", "1/2"])).toThrow("Give it to proofline");
});
