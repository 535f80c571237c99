import { expect, test } from "vitest";
import { newInFile } from "../../../../../src/guard/change/new-in-diff.ts";

const old = 'test("old", () => {\n  expect(a()).toBe(1);\n  b();\n});\n';
const added = 'test("added", () => {\n  b();\n});\n';

test("an added test, with its import and describe block, leaves the others old", () => {
  const isNew = newInFile(old, `import { b } from "./b";\ndescribe("more", () => {\n${added}});\n\n${old}`, [3, 8]);
  expect([isNew(3), isNew(8)]).toEqual([true, false]);
});

test.each([
  ["loses an assertion", old.replace("  expect(a()).toBe(1);\n", ""), 1],
  ["has its assertion commented out", old.replace("expect", "// expect"), 1],
  ["gets a mock above it", `vi.mock("./a");\n${old}`, 2],
  ["is wrapped in describe.skip", `describe.skip("x", () => {\n${old}});\n`, 2],
  ["is left out by an added only", old + added.replace("test(", "test.only("), 1],
])("a test that %s is new", (_, after, line) => {
  expect(newInFile(old, after, [line, 5])(line)).toBe(true);
});

test("an edit inside another test does not make a skip new, and a line taken out around it does", () => {
  const isNewSkip = (before, after) => newInFile(before, after, [1, 5])(5, "other-tests");
  const edited = old.replace("toBe(1)", "toBe(2)") + added;
  expect([isNewSkip(old + added, edited), isNewSkip(`enable();\n${old}${added}`, edited)]).toEqual([false, true]);
});

test("a waiver is new unless the base has it", () => {
  const waiver = "// proofline-waive no-assertion: why\n";
  expect([newInFile(old, waiver + old, [2])(1), newInFile(waiver + old, `\n${waiver}${old}`, [3])(2)]).toEqual([
    true,
    false,
  ]);
});

test("an import may gain a name, but not another source", () => {
  const after = (line) => newInFile(`import { a } from "./a";\n${old}`, `${line}\n${old}`, [2])(2);
  expect([after('import { a, b } from "./a";'), after('import { a } from "./fake";')]).toEqual([false, true]);
});
