import { expect, test } from "vitest";
import { analyse } from "../../../../../src/analyse/analyse.ts";
import { assetsIn } from "../../../../../src/analyse/queries/assets.ts";
import { DEFAULT_RULES } from "../../../../../src/model/default-rules.ts";
import { evidence, reportFrom, source } from "../../../../support/facts.ts";

const at = (name: string) => `ucases/src/cart/${name}_unit.ts`;
function cart(hashes: Record<string, string>) {
  const file = source("src/cart.ts", Object.keys(hashes));
  for (const each of file.functions) each.hash = hashes[each.name];
  return [file];
}

test("it names the owners that broke or lost their target, and the changed functions with no owner", () => {
  const kept = { good: "1", red: "1", unloadable: "1", idle: "1", untouched: "1" };
  const base = reportFrom({ files: cart({ ...kept, changed: "1", renamed: "1" }) });
  const now = analyse(
    evidence({
      files: cart({ ...kept, good: "2", changed: "2", added: "1" }),
      tests: [
        { file: at("good"), calls: ["good"] },
        { file: at("red"), calls: ["red"], outcome: "failed" },
        { file: at("renamed"), calls: ["good"] },
      ],
      testFiles: [{ path: at("unloadable") }, { path: at("idle"), selected: false }],
      faults: [{ kind: "test-file", file: at("unloadable"), message: "Syntax." }],
    }),
  );
  const listed = (since?: typeof base) =>
    assetsIn(now, DEFAULT_RULES.conventions, since).map(({ status, path }) => [status, path]);
  expect(listed(base)).toEqual([
    ["broken", at("red")],
    ["broken", at("unloadable")],
    ["lost-target", at("renamed")],
    ["unowned", at("added")],
    ["unowned", at("changed")],
    ["not-run", at("idle")],
    ["passing", at("good")],
  ]);
  expect(listed().flat()).not.toContain("unowned");
});

test("a Python function's first owner goes where its tests are, though JavaScript's are at the root", () => {
  const base = reportFrom({ files: [...cart({ good: "1" }), source("api/src/cart.py", ["old"])] });
  const now = evidence({
    files: [...cart({ good: "1" }), source("api/src/cart.py", ["old", "added"])],
    tests: [
      { file: at("good"), calls: ["good"] },
      { file: "api/tests/test_other.py", calls: ["old"] },
    ],
  });
  const unowned = assetsIn(analyse(now), DEFAULT_RULES.conventions, base).filter(({ status }) => status === "unowned");
  expect(unowned.map(({ path }) => path)).toEqual(["api/ucases/src/cart/added_unit.py"]);
});
