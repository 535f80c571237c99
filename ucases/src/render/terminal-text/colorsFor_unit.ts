import { expect, test } from "vitest";
import { colorsFor } from "../../../../src/render/terminal-text.ts";

test.each([
  [true, {}, true],
  [false, { CI: "true" }, false],
  [true, { NO_COLOR: "1", FORCE_COLOR: "1" }, false],
  [true, { TERM: "dumb" }, false],
  [true, { FORCE_COLOR: "0" }, false],
  [false, { FORCE_COLOR: "1" }, true],
])("with a terminal %s and %j, colour is %s", (isTTY, env, colored) => {
  expect(colorsFor({ isTTY }, env).red("x") !== "x").toBe(colored);
});
