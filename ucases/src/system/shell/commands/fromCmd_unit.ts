import { expect, test } from "vitest";
import { fromCmd, listCommands } from "../../../../../src/system/shell/commands.ts";

test("a line for cmd.exe keeps its paths and gets its variables", () => {
  const line = fromCmd(String.raw`set MODE=%STAGE%&& node_modules\.bin\jest "test\my unit" %MODE%`);
  expect(listCommands(line, { cwd: ".", env: { STAGE: "ci" } })).toMatchObject([
    { words: ["node_modules/.bin/jest", "test/my unit", "ci"], env: { MODE: "ci" } },
  ]);
});
