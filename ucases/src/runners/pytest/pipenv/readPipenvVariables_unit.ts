import { expect, test } from "vitest";
import { readPipenvVariables } from "../../../../../src/runners/pytest/pipenv.ts";
import { scratch } from "../../../../support/scratch.ts";

test.each(["\n", "\r\n"])("a line of blanks or an indented comment hides no variable (%j)", (lineEnd) => {
  const text = ["HOST=shop", "  ", "PORT=80", "  # The rest", "MODE=test", ""].join(lineEnd);
  const folder = scratch({ Pipfile: "", ".env": text });
  expect(readPipenvVariables([folder])).toEqual({ HOST: "shop", PORT: "80", MODE: "test" });
});
