import { expect, test } from "vitest";
import { withScriptedFlags } from "../../../../../src/collect/detect/scripts.ts";

test("the user's flag replaces the script's under either name, and the user's words come first", () => {
  const flags = [["--config=a.json"], ["-i"], ["--roots=src"]];
  const args = ["cart", "-c", "b.json", "--maxWorkers=2"];
  expect(withScriptedFlags({ runner: "jest", flags, env: {} }, args)).toEqual([...args, "--roots=src"]);
});
