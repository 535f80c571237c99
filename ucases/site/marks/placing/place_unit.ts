import fc from "fast-check";
import { expect, test } from "vitest";
import { place } from "../../../../site/marks/placing.ts";
import { keyOf, subjectOf } from "../../../../site/marks/subjects.ts";
import { analyse } from "../../../../src/analyse/analyse.ts";
import { withoutSource } from "../../../../src/formats/without-source.ts";
import { fingerprintOf } from "../../../../src/render/fingerprint.ts";
import { projectOf } from "../../../support/dashboard.ts";
import { checked } from "../../../support/facts.ts";
import { ROUTES, ROUTES_TEST, routesEvidence } from "../../../support/routes.ts";
import { CART, shop } from "../../../support/shop.ts";

const TOTAL = "ucases/src/cart/total_unit.ts";
const first = await projectOf(shop());
const judged = async (target, project = first) => ({
  id: "a",
  mark: "agree",
  note: "",
  at: "",
  subject: await subjectOf(project, target),
});
const onTotal = await judged({ kind: "function", function: first.functions.find(({ name }) => name === "total") });
const onLine = await judged({ kind: "line", file: "src/cart.ts", line: 9 });
const onTop = await judged({ kind: "line", file: "src/cart.ts", line: 1 });
const onTest = await judged({ kind: "test", test: first.test({ file: TOTAL, name: "copies the sum" }) });
const onFinding = await judged({ kind: "finding", finding: first.findings[0] });

function withTests(edit: (text: string) => string, moved = 0) {
  const analysis = shop();
  analysis.sources.set(TOTAL, edit(analysis.sources.get(TOTAL)));
  for (const each of [...analysis.facts.tests, ...analysis.report.tests]) each.line += moved;
  return projectOf(analysis);
}

test("follows a function and a line when lines move", async () => {
  const later = await projectOf(shop(`// Prices.\n\n${CART.replace("  if (sum", "\n  if (sum")}`));
  expect(await place(later, onTotal)).toMatchObject({ status: "current", line: 5 });
  expect(await place(later, onLine)).toMatchObject({ status: "current", line: 12 });
  expect(await place(later, onTop)).toMatchObject({ status: "current", line: 3 });
});

test("is stale once its function changes, unplaced once its line does, and current once another function does", async () => {
  const changed = await projectOf(shop(CART.replace("-= 10", "-= 20")));
  expect(await place(changed, onTotal)).toMatchObject({ status: "stale", line: 3 });
  expect(await place(changed, onLine)).toEqual({ judgment: onLine, status: "unplaced" });
  const beside = await projectOf(shop(CART.replace("  if (sum", "  sum += 1;\n  if (sum")));
  expect(await place(beside, onLine)).toMatchObject({ status: "stale", line: 10 });
  expect(await place(await projectOf(shop(CART.replace("0.9", "0.8"))), onTotal)).toMatchObject({ status: "current" });
});

test("is unplaced once the function is renamed", async () => {
  const later = await projectOf(shop(CART.replace("total(", "sum(")));
  expect([(await place(later, onTotal)).status, (await place(later, onLine)).status]).toEqual(["unplaced", "unplaced"]);
});

test("follows a test that moves, and is stale with its finding once that test changes", async () => {
  const moved = await withTests((text) => `\n\n${text.replace("total(items)", "total([])")}`, 2);
  expect(await place(moved, onTest)).toMatchObject({ status: "current", line: 13 });
  expect((await place(moved, onFinding)).status).toBe("current");
  const changed = await withTests((text) => text.replace("2 * 3 + 4", "10"));
  expect([(await place(changed, onTest)).status, (await place(changed, onFinding)).status]).toEqual(["stale", "stale"]);
});

test("places a line by its function where the source is left out, and does not vouch for what it cannot compare", async () => {
  const later = await projectOf({ ...shop(`\n${CART}`), sources: new Map() }, false);
  expect(await place(later, onLine)).toMatchObject({ status: "current", line: 10 });
  expect((await place(later, onTest)).status).toBe("unchecked");
});

const routes = (source: string, tests = "", withSource = true) => {
  const analysis = analyse(routesEvidence(source, tests));
  return projectOf(withSource ? analysis : { ...analysis, sources: new Map() }, withSource);
};
const lineOf = async (project, subject) => (await place(project, { subject })).line;

test("a mark on a repeated line does not pass to its twin when the line is deleted", async () => {
  const source = "function f(a) {\n  if (a)\n    return;\n  a();\n  return;\n}\n";
  const subject = await subjectOf(await routes(source), { kind: "line", file: ROUTES, line: 3 });
  const later = await routes(source.replace("    return;\n", ""));
  const { among, version, ...released } = subject;
  expect([await lineOf(later, subject), await lineOf(later, released)]).toEqual([undefined, undefined]);
  expect(await lineOf(await routes(`\n${source}`), released)).toBe(4);
});

test("a mark on one of two namesakes follows its text, and never passes to the other", async () => {
  const [one, two] = ['on("/pay", () => 1);\n', 'on("/pay", () => 2);\n'];
  const before = await routes(one + two);
  const subject = await subjectOf(before, { kind: "function", function: before.functions[0] });
  expect([await lineOf(await routes(two + one), subject), await lineOf(await routes(two), subject)]).toEqual([
    2,
    undefined,
  ]);
});

test("an edited handler keeps its mark only where its name says what it is", async () => {
  const source = 'on("/pay", () => 1);\nuse(() => 1);\n';
  const before = await routes(source);
  const later = await routes(source.replaceAll("1", "2"));
  const marks = await Promise.all(before.functions.map((each) => judged({ kind: "function", function: each }, before)));
  expect(await Promise.all(marks.map((each) => place(later, each)))).toMatchObject([
    { status: "stale" },
    { status: "unplaced" },
  ]);
});

test("a mark of 0.1.0 finds its anonymous function by text alone", async () => {
  const [handler] = (await routes('on("/pay", () => 1);')).functions;
  const subject = { kind: "function", file: ROUTES, line: 1, name: "(anonymous)", fingerprint: handler.hash };
  expect(await lineOf(await routes('on("/new", () => 0);\non("/pay", () => 1);'), subject)).toBe(2);
  expect(await lineOf(await routes('on("/new", () => 0);'), subject)).toBeUndefined();
});

test("an edit below an unindented template makes a test's mark stale, and one of 0.1.0 is not vouched for", async () => {
  const tests = 'test("a", () => {\n  const page = `\n<p>\n`;\n  check(1);\n});\n';
  const before = await routes("", tests);
  const later = await routes("", tests.replace("check(1)", "check(2)"));
  expect((await place(later, await judged({ kind: "test", test: before.tests[0] }, before))).status).toBe("stale");
  const fingerprint = fingerprintOf(tests.slice(0, tests.indexOf("<p>")));
  const released = { subject: { kind: "test", file: ROUTES_TEST, name: "a", fingerprint } };
  expect(await place(later, released)).toMatchObject({ status: "unchecked", line: 1 });
});

// Few names and few statements, so that nearly everything has a namesake or a twin. Each block and line keeps a number
// through the edits, which the text does not show.
const HEADS = [
  'on("/pay", () => {',
  'on("/cart", () => {',
  "use(() => {",
  'test("adds", () => {',
  'test("pays", () => {',
];
const statement = fc.constantFrom("  return null;", "  log();", "  sum += 1;", "  pay(sum);", "");
const block = fc.record({ head: fc.constantFrom(...HEADS, "start();"), body: fc.array(statement, { maxLength: 6 }) });
const edit = fc.record({
  kind: fc.constantFrom("add", "copy", "remove", "move", "add line", "remove line", "rewrite line"),
  from: fc.nat(),
  to: fc.nat(),
  block,
  statement,
});

let numbers = 0;
const numbered = (text: string) => ({ text, number: numbers++ });
const built = ({ head, body }) => (head === "start();" ? [head] : [head, ...body, "});"]).map(numbered);

/** No edit changes or removes the line `kept`, nor with `isWhole` any line of its block. */
function edited(blocks, { kind, from, to, block: added, statement: text }, kept, isWhole: boolean) {
  const at = from % blocks.length;
  const chosen = blocks[at];
  const isIts = chosen.includes(kept);
  const row = 1 + (to % Math.max(1, chosen.length - 1));
  if (kind === "add") return blocks.toSpliced(to % (blocks.length + 1), 0, built(added));
  if (kind === "copy")
    return blocks.toSpliced(
      to % (blocks.length + 1),
      0,
      chosen.map((line) => numbered(line.text)),
    );
  if (kind === "remove") return isIts ? blocks : blocks.toSpliced(at, 1);
  if (kind === "move") return isIts ? blocks : blocks.toSpliced(at, 1).toSpliced(to % blocks.length, 0, chosen);
  if (chosen.length === 1 || (isIts && isWhole)) return blocks;
  if (kind === "add line") return blocks.with(at, chosen.toSpliced(row, 0, numbered(text)));
  if (chosen[row] === kept || row === chosen.length - 1) return blocks;
  return blocks.with(at, chosen.toSpliced(row, 1, ...(kind === "remove line" ? [] : [numbered(text)])));
}

async function reportOn(blocks, kept, kind: string, withSource: boolean) {
  const files = [false, true].map((isTest) =>
    blocks.filter(([head]) => head.text.startsWith("test") === isTest).flat(),
  );
  const texts = files.map((lines) => lines.map(({ text }) => `${text}\n`).join(""));
  const project = await routes(texts[0], texts[1], withSource);
  const side = Number(files[1].includes(kept));
  const line = files[side].indexOf(kept) + 1;
  const onLine = (each) => each.line === line;
  const target =
    kind === "line"
      ? { kind, file: [ROUTES, ROUTES_TEST][side], line }
      : side === 0
        ? { kind: "function", function: project.functions.find(onLine) }
        : kind === "finding"
          ? { kind, finding: project.findings.find(onLine) }
          : { kind: "test", test: project.tests.find(onLine) };
  const own = blocks.find((each) => each.includes(kept));
  const ink = (lines) => lines.map(({ text }) => text.trim()).join("");
  return {
    project,
    target,
    text: texts[side],
    own: ink(own),
    rivals: blocks.filter((each) => each[0].text === own[0].text).map(ink),
  };
}

test("under random edits to other code, a mark stays on its subject or is unplaced, and is never on another", async () => {
  const seen = { placed: 0, unplaced: 0 };
  const cases = fc.record({
    start: fc.array(block, { minLength: 2, maxLength: 9 }),
    edits: fc.array(edit, { minLength: 1, maxLength: 4 }),
    pick: fc.nat(),
    kind: fc.constantFrom("line", "line", "block", "finding"),
    withSource: fc.constantFrom(true, true, true, false),
  });
  const holds = fc.asyncProperty(cases, async ({ start, edits, pick, kind, withSource }) => {
    const blocks = start.map(built);
    const choices = kind === "line" ? blocks.flat() : blocks.filter((each) => each.length > 1).map(([head]) => head);
    fc.pre(choices.length > 0);
    const kept = choices[pick % choices.length];
    const before = await reportOn(blocks, kept, kind, withSource);
    const judgment = JSON.parse(JSON.stringify(await judged(before.target, before.project)));
    expect(keyOf((await place(before.project, judgment)).target)).toBe(keyOf(before.target));

    const later = edits.reduce((all, each) => edited(all, each, kept, kind !== "line"), blocks);
    const after = await reportOn(later, kept, kind, withSource);
    const { target } = await place(after.project, judgment);
    seen[target ? "placed" : "unplaced"]++;
    // Edits that only swap two twins leave the text as it was, and nobody could tell.
    if (target && after.text !== before.text) expect(keyOf(target)).toBe(keyOf(after.target));
    const isAlone = ({ own, rivals }) => rivals.filter((each) => each === own).length === 1;
    if (kind !== "line" && withSource && isAlone(before) && isAlone(after)) expect(target).toBeDefined();
  });
  await fc.assert(holds, { seed: 18, numRuns: 100 });
  expect(seen.placed).toBeGreaterThan(2 * seen.unplaced);
});

test("an acceptance is stale once the value changes, and unchecked where either report leaves the values out", async () => {
  const change = (actual: string, source = true) => {
    const given = checked({
      broken: [{ file: "gone.test.ts", name: "old", failure: { message: "", expected: "1", actual } }],
    });
    return projectOf(analyse(source ? given : withoutSource(given)), source);
  };
  const [two, three, bare] = await Promise.all([change("2"), change("3"), change("2", false)]);
  const status = async (markedIn, later) => {
    const finding = markedIn.findings.find(({ code }) => code === "behaviour-changed");
    return (await place(later, await judged({ kind: "finding", finding }, markedIn))).status;
  };
  expect([await status(two, two), await status(two, three)]).toEqual(["current", "stale"]);
  for (const pair of [
    [two, bare],
    [bare, two],
    [bare, bare],
  ])
    expect(await status(...pair)).toBe("unchecked");
});

test("a mark does not pass to the test, function or line that took the name of one that is still there", async () => {
  const reportOf = (a: string, b: string) =>
    routes(
      `function ${a}() {\n  log();\n  one();\n}\nfunction ${b}() {\n  log();\n  two();\n}\n`,
      `test("${a}", () => {\n  one();\n});\ntest("${b}", () => {\n  two();\n});\n`,
    );
  const [before, later] = await Promise.all([reportOf("pay", "ship"), reportOf("renamed", "pay")]);
  for (const target of [
    { kind: "test", test: before.tests[0] },
    { kind: "function", function: before.functions[0] },
    { kind: "line", file: ROUTES, line: 2 },
  ])
    expect([target.kind, (await place(later, await judged(target, before))).status]).toEqual([target.kind, "unplaced"]);
});

test("a mark on an edited line does not pass to another that was given its text", async () => {
  const sourceOf = (a: string, b: string) =>
    `function kind(x) {\n  if (x) {\n    return ${a};\n  }\n  log();\n  if (!x) {\n    return ${b};\n  }\n}\n`;
  const subject = await subjectOf(await routes(sourceOf("null", "0")), { kind: "line", file: ROUTES, line: 3 });
  expect(await lineOf(await routes(sourceOf("1", "null")), subject)).toBeUndefined();
  expect(await lineOf(await routes(sourceOf("null", "1").replace("(x) {\n    ", "(x > 1) {\n    ")), subject)).toBe(3);
});

test.each([
  ["<function key at 0x7fe491b624b0>", "<function key at 0x7f5b7354e4b0>", "current"],
  ["<tests.Cach...t 0x7fe491b624b0>", "<tests.Cach...t 0x7f5b7354e4c0>", "current"],
  ["<Mock id='140301234567890'>", "<Mock id='139901234567111'>", "current"],
  ["(*shop.Cart)(0xc000012345)", "(*shop.Cart)(0xc0000a2f00)", "current"],
  ["/tmp/proofline-verify-0a1b2-Ab3dEf/a", "/tmp/proofline-verify-0a1zz9-x9Y_k2/a", "current"],
  ["/tmp/pytest-of-me/pytest-3/test_a0", "/tmp/pytest-of-ci/pytest-12/test_a0", "current"],
  ["0x7fe491b624b0", "0x7f5b7354e4b0", "stale"],
  ["<function key at 0x7fe491b624b0>", "<function other at 0x7fe491b624b0>", "stale"],
])("an acceptance of %s is, beside %s, %s", async (then, now, status) => {
  const [before, later] = await Promise.all(
    [then, now].map((actual) =>
      projectOf(
        analyse(
          checked({ broken: [{ file: "a.test.ts", name: "old", failure: { message: "", expected: "1", actual } }] }),
        ),
      ),
    ),
  );
  const finding = before.findings.find(({ code }) => code === "behaviour-changed");
  expect((await place(later, await judged({ kind: "finding", finding }, before))).status).toBe(status);
});
