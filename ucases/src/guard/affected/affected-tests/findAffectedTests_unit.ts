import { join } from "node:path";
import { expect, test } from "vitest";
import { encodeEvidence } from "../../../../../src/formats/evidence-file.ts";
import { findAffectedTests } from "../../../../../src/guard/affected/affected-tests.ts";
import { configSchema } from "../../../../../src/model/config.ts";
import { hashText } from "../../../../../src/model/hash.ts";
import { pack } from "../../../../../src/model/int-set.ts";
import { outlineJavaScript } from "../../../../../src/source/javascript/outline.ts";
import { DISCOUNT, evidence, TOTAL } from "../../../../support/facts.ts";
import { commit, repository } from "../../../../support/git.ts";
import { writeTree } from "../../../../support/scratch.ts";

const TEXT =
  "export const RATE = 2;\nexport function total() {\n  return 1;\n}\nexport const discount = () => 2;\nexport const table = () => 3;\n";
const TREE = {
  "src/cart.ts": TEXT,
  "src/old.ts": "old();\n",
  "src/boot.ts": "boot();\n",
  "vitest.config.js": 'setup("./src/boot.ts")',
  [TOTAL]: "",
  [DISCOUNT]: "",
  "a.test.ts": "",
  "b.test.ts": "",
};
const config = configSchema.parse({});

function project(more = []) {
  const root = repository(TREE);
  const files = ["src/cart.ts", "src/old.ts", "src/boot.ts"].map((path) => outlineJavaScript(path, TREE[path]));
  files[0].functions[2].ranOnLoad = true;
  const tests = [
    { file: TOTAL, calls: ["total"] },
    { file: DISCOUNT, calls: ["discount"] },
    { file: "a.test.ts" },
    { file: "b.test.ts" },
    ...more,
  ];
  const testFiles = [TOTAL, DISCOUNT, "a.test.ts", "b.test.ts"].map((path) => ({
    path,
    hash: hashText(""),
    loaded: path[0] === "b" ? "" : pack([0]),
  }));
  const saved = { ...evidence({ files, tests, testFiles }), sources: { [hashText(TEXT)]: TEXT } };
  return writeTree(root, { "reports/evidence.json.gz": encodeEvidence(saved) });
}
function after(root, changes) {
  const evidenceFile = join(root, "reports/evidence.json.gz");
  const { files, all } = findAffectedTests(writeTree(root, changes), "HEAD", config, evidenceFile);
  return all ? "all" : files;
}
const edit = (from, to) => ({ "src/cart.ts": TEXT.replace(from, to) });
const LOADERS = ["a.test.ts", DISCOUNT, TOTAL];

test.each([
  ["a function's body", edit("return 1", "\n\n  return 5"), [TOTAL]],
  ["a one-line function", edit("=> 2", "=> 7"), [DISCOUNT]],
  ["import-time code", edit("RATE = 2", "RATE = 3"), LOADERS],
  ["a function that runs on import", edit("=> 3", "=> 4"), LOADERS],
  ["the syntax", edit("return 1;", "return (;"), LOADERS],
  ["a test file", { "b.test.ts": "edited" }, ["b.test.ts"]],
  ["a snapshot", { "__snapshots__/b.test.ts.snap": "" }, ["b.test.ts"]],
  ["a new test file", { "c.test.ts": "" }, ["c.test.ts"]],
  ["prose and unused source", { "README.md": "x", "src/old.ts": "older();\n" }, []],
  ["a source that the config names", { "src/boot.ts": "reboot();\n" }, "all"],
  ["a config", { "vitest.config.js": "" }, "all"],
  ["a new source file", { "src/new.ts": "" }, "all"],
  ["a test's helper", { "ucases/support/make.ts": "" }, "all"],
  ["a fixture", { "test/data/sample.md": "" }, "all"],
  ["the evidence", { "reports/evidence.json.gz": "cut off" }, "all"],
])("a change to %s selects what it can reach", (_, changes, expected) => {
  expect(after(project(), changes)).toEqual(expected);
});

test("takes tests that failed early or worked in another process", () => {
  const root = project([
    { file: "a.test.ts", outcome: "failed" },
    { file: "b.test.ts", contacts: ["child-process"] },
  ]);
  expect(after(root, edit("=> 2", "=> 7"))).toEqual(["a.test.ts", "b.test.ts", DISCOUNT]);
});

test("counts what was committed since the evidence as changed too", () => {
  const root = project();
  commit(root, edit("return 1", "return discount()"));
  expect(after(root, { "src/cart.ts": TEXT.replace("return 1", "return discount()").replace("=> 2", "=> 7") })).toEqual(
    [DISCOUNT, TOTAL],
  );
});

test("takes all with no earlier evidence", () => {
  expect(after(repository(TREE), {})).toBe("all");
});

test("takes a test file that the last run never saw", () => {
  const root = project();
  commit(root, { "filtered-out.test.ts": "" });
  expect(after(root, edit("=> 2", "=> 7"))).toEqual(["filtered-out.test.ts", DISCOUNT]);
});
