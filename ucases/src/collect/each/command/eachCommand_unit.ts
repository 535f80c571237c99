import { execSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { eachCommand } from "../../../../../src/collect/each/command.ts";

const output = (line) => execSync(line, { encoding: "utf8" });

test("a file name arrives whole, bare or inside either kind of quote", () => {
  const piece = fc.constantFrom(..."'\"`$\\ \n;&|*()é#", "$(echo x)", "{n}", "{file}", "$&");
  const template = `printf '%s/' {file} "<{file}>" '<{file}>' \\'{file}`;
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1 }), (pieces) => {
      const name = pieces.join("");
      expect(output(eachCommand(template, name))).toBe(`${name}/<${name}>/<${name}>/'${name}/`);
    }),
    { seed: 6, numRuns: 40 },
  );
});

test("a name that starts with a dash is no flag, and {n} numbers the command and its coverage", () => {
  expect(output(eachCommand("echo {file} {n} {coverage}", "-rf/a_unit.py", 7, "c{n}.json"))).toBe(
    "./-rf/a_unit.py 7 c7.json\n",
  );
});
