import { expect, test } from "vitest";
import { commandsIn } from "../../../../src/collect/shell-words.ts";

test("splits at each operator, and keeps quoted text in one word", () => {
  const commands = commandsIn(`tsc && node --test "a b/**" 'c;d' e\\ f 2>&1 | tee log`);
  expect(commands.map((each) => each.words)).toEqual([
    ["tsc"],
    ["node", "--test", "a b/**", "c;d", "e f"],
    ["tee", "log"],
  ]);
});

test("takes assignments before the program as its environment", () => {
  expect(commandsIn('cross-env NODE_OPTIONS="--import tsx" node a=b')).toEqual([
    { words: ["node", "a=b"], env: { NODE_OPTIONS: "--import tsx" } },
  ]);
});
