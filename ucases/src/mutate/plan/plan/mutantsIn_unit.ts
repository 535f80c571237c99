import { expect, test } from "vitest";
import { parseMutable } from "../../../../../src/mutate/plan/mutable-file.ts";
import { mutantsIn } from "../../../../../src/mutate/plan/plan.ts";

const F = "function f(a) {\n  return a + 1 + 1;\n}\n";
const idsOf = async (text: string) =>
  mutantsIn(await parseMutable("a.ts", text))
    .filter(({ holder }) => holder?.name === "f")
    .map(({ id }) => id);

test("ids differ within a function, and outlast a move and a change of line endings", async () => {
  const ids = await idsOf(F);
  expect(new Set(ids).size).toBe(5);
  expect(await idsOf(`const g = () => 1 + 1;\n\n${F}`.replaceAll("\n", "\r\n"))).toEqual(ids);
});

test("an edit of the function gives all its mutants new ids", async () => {
  const before = await idsOf(F);
  const after = await idsOf(F.replace("(a)", "(a, b)"));
  expect(after.filter((id) => before.includes(id))).toEqual([]);
});

test("a mutant has its place, and the function that holds it", async () => {
  const [limit, body] = mutantsIn(await parseMutable("a.ts", 'const LIMIT = "é";\nconst f = () =>\n  g;'), 10);
  expect(limit).toMatchObject({ number: 10, line: 1, column: 14, endColumn: 17, holder: undefined });
  expect(body).toMatchObject({ number: 11, line: 3, column: 2, original: "g", holder: { name: "f" } });
});
