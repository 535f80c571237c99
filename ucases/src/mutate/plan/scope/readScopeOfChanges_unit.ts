import { expect, test } from "vitest";
import { parseMutable } from "../../../../../src/mutate/plan/mutable-file.ts";
import { mutantsIn } from "../../../../../src/mutate/plan/plan.ts";
import { readScopeOfChanges } from "../../../../../src/mutate/plan/scope.ts";
import { repository } from "../../../../support/git.ts";
import { writeTree } from "../../../../support/scratch.ts";

const fn = (name: string, ...lines: string[]) =>
  `function ${name}() {\n${lines.map((line) => `  ${line};\n`).join("")}}\n`;

test("a function counts whole if it gained or lost a line, and top-level code by its own lines", async () => {
  const before = `const A = 1;\nconst B = 2;\n${fn("same", "a()")}${fn("edited", "b()", "c()")}${fn("shorter", "d()", "e()")}`;
  const after = before.replace("2", "3").replace("c()", "z()").replace("  e();\n", "");
  const root = writeTree(repository({ "a.js": before, "b.js": before }), { "a.js": after });
  const scope = readScopeOfChanges(root, "HEAD");
  const mutants = mutantsIn(await parseMutable("a.js", after), 0, scope).filter(
    ({ operator }) => operator !== "empty-body",
  );
  expect(mutants.map(({ original }) => original)).toEqual(["3", "b();", "z();", "d();"]);
  expect([scope.hasFile("a.js"), scope.hasFile("b.js")]).toEqual([true, false]);
});
