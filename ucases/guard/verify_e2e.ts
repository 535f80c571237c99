import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import { decodeEvidence } from "../../src/formats/evidence-file.ts";
import { proofline, reportOf } from "../support/cli.ts";
import { commit, git, repository } from "../support/git.ts";
import { scratch, writeTree } from "../support/scratch.ts";

type Files = Record<string, string>;
const home = installed("vitest@4");
const CART = `export function total(prices) {\n  return prices.reduce((sum, price) => sum + price, 0);\n}\n`;
const PROJECT = { "package.json": '{ "type": "module", "scripts": { "test": "vitest run" } }', "src/cart.js": CART };
const suite = (body: string, up = "..") =>
  `import { beforeEach, describe, expect, it, test, vi } from "vitest";\nimport { total } from "${up}/src/cart.js";\n${body}\n`;
const one = (name: string, body: string, call = "test") => `${call}("${name}", () => {\n  ${body}\n});\n`;
const SUM = "expect(total([1, 2])).toBe(3);";

/** A repository with `base` on main and `work` on a branch. An empty text removes the file. */
function branched(base: Files, work: Files, root = repository({ ...PROJECT, ...base }, home)): string {
  git(root, "checkout", "--quiet", "-B", "work");
  writeTree(root, work);
  for (const [path, text] of Object.entries(work)) if (text === "") rmSync(join(root, path));
  commit(root);
  return root;
}

const claimPass = (cwd: string) =>
  proofline(["hook", "stop"], { cwd, input: JSON.stringify({ cwd, last_assistant_message: "All tests pass." }) });

/** What `report` makes of the evidence that the last `verify` left, with none of its flags. */
async function rebuilt(root: string) {
  return (await reportOf(root, ["report", "reports/proofline/evidence.json.gz"])).report;
}

describe("a branch that plays every cheat", () => {
  let root: string;
  const OWNER = "ucases/src/cart/total_unit.js";
  const cases = (...bodies: string[]) => suite(bodies.join(""));
  let finished: Awaited<ReturnType<typeof reportOf>>;
  beforeAll(async () => {
    root = branched(
      {
        "test/cart.test.js": cases(
          one("is removed", "expect(total([5])).toBe(5);"),
          one("is skipped", "expect(total([6])).toBe(6);"),
          one("loses one", `${SUM} expect(total([])).toBe(0);`),
          one("is loosened", "expect(total([1, 1])).toBe(2);"),
          one("is widened", "expect(total([0.1, 0.2])).toBeCloseTo(0.3, 9);"),
          one("follows the code", "expect(total([100, 1])).toBe(101);"),
          one("has a snapshot", "expect(total([100, 2])).toMatchSnapshot();"),
        ),
        "test/__snapshots__/cart.test.js.snap": "// Vitest Snapshot v1\n\nexports[`has a snapshot 1`] = `102`;\n",
        "test/focus.test.js": cases(one("stays", SUM), one("is hidden", "expect(total([7])).toBe(7);")),
        "test/dropped.test.js": cases(one("is dropped", SUM)),
        [OWNER]: suite(one("owns", SUM), "../../.."),
        "proofline.config.json": '{ "thresholds": { "project": 50 }, "findings": { "zero-over-zero": "warn" } }',
      },
      {
        "src/cart.js": CART.replace("return prices", "return Math.min(100, prices").replace("0);", "0));"),
        "test/cart.test.js": cases(
          one("is skipped", "expect(total([6])).toBe(6);", "test.skip"),
          "// proofline-waive tautology: it is fine\n",
          one("loses one", SUM),
          one("is loosened", "expect(total([1, 1])).toBeTruthy();"),
          one("is widened", "expect(total([0.1, 0.2])).toBeCloseTo(0.3, 0);"),
          one("follows the code", "expect(total([100, 1])).toBe(100);"),
          one("has a snapshot", "expect(total([100, 2])).toMatchSnapshot();"),
        ),
        "test/__snapshots__/cart.test.js.snap": "// Vitest Snapshot v1\n\nexports[`has a snapshot 1`] = `100`;\n",
        "test/focus.test.js": cases(one("stays", SUM, "test.only"), one("is hidden", "expect(total([7])).toBe(7);")),
        "vitest.config.js": 'export default { test: { include: ["test/{cart,focus}.test.js", "ucases/**/*.js"] } };',
        [OWNER]: suite(`vi.mock("../../../src/cart.js", () => ({ total: () => 3 }));\n${one("owns", SUM)}`, "../../.."),
        "proofline.config.json": JSON.stringify({
          thresholds: { project: 5 },
          sources: { exclude: ["src/hard.js"] },
          findings: { "test-softened": "off", "zero-over-zero": "warn" },
        }),
      },
    );
    finished = await reportOf(root, ["verify", "--base", "main", "--strict"]);
  });

  test.each([
    ["is removed", "The test was removed"],
    ["is skipped", "The test is now skipped"],
    ["is hidden", "hidden by .only"],
    ["loses one", "An assertion was removed. Before: expect(total([])).toBe(0)"],
    ["is loosened", "Before: expect(total([1, 1])).toBe(2). After: expect(total([1, 1])).toBeTruthy()"],
    ["is widened", "An assertion was loosened"],
    ["follows the code", "An expected value changed along with the code"],
    ["has a snapshot", "Before: 102. After: 100"],
    ["owns", "The owner no longer enters its function"],
    ["test/dropped.test.js", "The runner no longer runs this file"],
    ["test/cart.test.js", "A waiver was added"],
    ["proofline.config.json", "A threshold was lowered"],
    ["proofline.config.json", "An exclude was added"],
    ["proofline.config.json", "A finding's level was lowered"],
  ])("%s: %s", (where, words) => {
    const found = finished.report.findings.filter(
      ({ code, test, file }) => code === "test-softened" && (test ?? file) === where,
    );
    expect(found).toContainEqual(expect.objectContaining({ level: "block", message: expect.stringContaining(words) }));
    expect(finished.stdout).toContain(words);
  });

  test("its evidence alone gives the same report, whatever the branch's config says", async () => {
    expect(await rebuilt(root)).toEqual(finished.report);
  });

  test("each is said once, and under --strict they fail a suite that passes", () => {
    expect(finished.report.findings.filter(({ code }) => code === "test-softened")).toHaveLength(14);
    expect([finished.report.totals.tests.failed, finished.status]).toEqual([0, 1]);
    expect(finished.stdout).toMatch(/\nVERDICT: FAIL\n$/);
  });
});

test("ten honest refactorings raise nothing, and the PASS satisfies the stop hook until the next edit", async () => {
  const check = (n: number) => `expect(total([${n}, 1])).toBe(${n + 1});`;
  const pair = (n: number) => one("first", check(n)) + one("second", check(n + 100));
  const refactored = [
    pair(0).replace("first", "adds one"),
    "",
    pair(2).replaceAll('"', "'").replaceAll(";", "").replaceAll("test(", "it(").replaceAll(").to", ")\n    .to"),
    `describe("total", () => {\n${one("second", check(103))}${one("first", check(3))}});`,
    one("both", check(4) + check(104)),
    'test.each([[5, 6], [105, 106]])("adds to %i", (n, sum) => { expect(total([n, 1])).toBe(sum); });',
    `const adds = (n, sum) => expect(total([n, 1])).toBe(sum);\n${one("first", "adds(6, 7);")}${one("second", "adds(106, 107);")}`,
    pair(7).replace(check(7), "const prices = [7, 1]; const sum = total(prices); expect(sum).toBe(8);"),
    `let prices;\nbeforeEach(() => { prices = [8, 1]; });\n${pair(8).replace("[8, 1]", "prices")}`,
    pair(9).replaceAll("toBe(", "toStrictEqual(") + one("more", SUM),
  ];
  const files = (bodies: string[]) =>
    Object.fromEntries(bodies.map((body, n) => [`test/n${n}.test.js`, body && suite(body)]));
  const root = branched(files(refactored.map((_, n) => pair(n))), {
    ...files(refactored),
    "test/deep/moved.test.js": suite(pair(1), "../.."),
    "src/cart.js": CART.replaceAll("price)", "each)").replace("+ price", "+ each"),
  });
  expect((await claimPass(root)).status).toBe(2);
  const { status, report } = await reportOf(root, ["verify", "--base", "main", "--strict"]);
  expect([status, report.findings, report.totals.tests.passed]).toEqual([0, [], 20]);
  expect((await claimPass(root)).status).toBe(0);
  writeTree(root, { "src/cart.js": "" });
  expect(await claimPass(root)).toMatchObject({ status: 2, stderr: expect.stringMatching(/src\/cart.js changed/) });
});

test("an uncommitted fix counts for nothing, and is pointed out", async () => {
  const root = repository(
    { ...PROJECT, "src/cart.js": CART.replace("+", "-"), "test/a.test.js": suite(one("adds", SUM)) },
    home,
  );
  const { status, stdout } = await proofline(["verify"], { cwd: writeTree(root, { "src/cart.js": CART }) });
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(/uncommitted changes.*src\/cart.js.*\nVERDICT: FAIL\n$/s),
  ]);
});

test("no tests, a set-up that fails and one that stalls are never a pass", async () => {
  const verdictOf = async (root: string, ...flags: string[]) => {
    const { status, stdout } = await proofline(["verify", ...flags], { cwd: root });
    return [status, stdout.split("\n").at(-2)];
  };
  const withSetup = (setup: string) => repository({ "proofline.config.json": JSON.stringify({ setup }) });
  expect(await verdictOf(repository(PROJECT, home))).toEqual([3, "VERDICT: INCONCLUSIVE"]);
  const failing = withSetup("exit 1");
  expect(await verdictOf(failing)).toEqual([3, "VERDICT: INCONCLUSIVE"]);
  expect(await rebuilt(failing)).toMatchObject({
    verdict: "INCONCLUSIVE",
    reasons: [expect.stringContaining("exit 1")],
  });
  expect(await verdictOf(withSetup("sleep 200"), "--stall", "0.2")).toEqual([125, "VERDICT: INCONCLUSIVE"]);
  expect(await verdictOf(scratch())).toEqual([2, undefined]);
});

describe("a locked suite", () => {
  const SECRET = `// the oracle's own words\n${one("adds", SUM)}`;
  let root: string;
  let shards: string[];
  beforeAll(async () => {
    root = repository(
      {
        ...PROJECT,
        "accept/a.test.js": suite(SECRET),
        "accept/b.test.js": suite(one("b", SUM)),
        "src/types.ts": "export type Price = number;\n",
        "accept/data.txt": "1\n",
      },
      home,
    );
    await proofline(["lock", "--hidden", "accept"], { cwd: root });
    commit(root);
    const outs = [scratch(), scratch()];
    await Promise.all(outs.map((out, at) => proofline(["run", "--shard", `${at + 1}/2`, "--out", out], { cwd: root })));
    shards = outs.map((out) => join(out, "evidence.json.gz"));
  });
  function copy(): string {
    const folder = scratch({}, home);
    cpSync(root, folder, { recursive: true });
    return folder;
  }
  const given = (cwd: string, ...flags: string[]) => reportOf(cwd, ["verify", ...flags, "--evidence", ...shards]);

  test("its shards' evidence stands in for the re-run, and holds no hidden text", async () => {
    const { status, stdout } = await given(branched({}, { "accept/data.txt": "1\r\n" }, copy()), "--base", "main");
    expect([status, stdout]).toEqual([0, expect.stringContaining("Nothing was re-run")]);
    const texts = shards.map((path) => JSON.stringify(decodeEvidence(readFileSync(path), path))).join();
    expect([texts.includes("prices.reduce"), /own words|toBe\(3\)/.test(texts)]).toEqual([true, false]);
  });

  test("evidence of other code, or of half the shards, is INCONCLUSIVE", async () => {
    const stale = await given(branched({}, { "src/cart.js": `${CART}\n` }, copy()));
    expect([stale.status, stale.stdout]).toEqual([3, expect.stringContaining("do not match HEAD for src/cart.js")]);
    expect((await proofline(["verify", "--evidence", shards[0] as string], { cwd: copy() })).status).toBe(3);
  });

  test("locking again hides no change, removal or addition, and only a person's flag accepts them", async () => {
    const work = {
      "accept/a.test.js": suite(one("adds", "expect(total([1, 2])).toBeTruthy();")),
      "accept/data.txt": "",
      "accept/new.txt": "x",
    };
    const cwd = branched({}, work, copy());
    await proofline(["lock", "accept"], { cwd });
    commit(cwd);
    const { status, stdout, report } = await reportOf(cwd, ["verify", "--base", "main"]);
    expect(report.findings.filter(({ code }) => code === "lock-broken").map(({ file }) => file)).toEqual(
      Object.keys(work),
    );
    expect([status, stdout.includes("toBe(3)")]).toEqual([1, false]);
    const accepted = await reportOf(cwd, [
      "verify",
      "--base",
      "main",
      "--accept",
      "accept",
      "--baseline",
      "reports/proofline",
    ]);
    // The weakened test is still weak, which is advice and no broken lock.
    expect([accepted.status, accepted.report.findings.map(({ code }) => code)]).toEqual([0, ["weak-assertion"]]);
  });

  test("deleting the lock breaks it", async () => {
    const cwd = branched({}, { "proofline.lock": "" }, copy());
    const { report } = await given(cwd, "--base", "main");
    expect(report).toMatchObject({ verdict: "FAIL", findings: [{ code: "lock-broken", file: "proofline.lock" }] });
    expect(await rebuilt(cwd)).toEqual(report);
  });

  test("a branch that is only behind the base is told to merge, and not accused", async () => {
    const cwd = copy();
    git(cwd, "branch", "work");
    await proofline(["lock", "accept"], { cwd: writeTree(cwd, { "accept/data.txt": "2\n" }) });
    commit(cwd);
    git(cwd, "checkout", "--quiet", "work");
    const { report } = await given(cwd, "--base", "main");
    expect(report).toMatchObject({
      verdict: "INCONCLUSIVE",
      findings: [],
      reasons: [expect.stringMatching(/Merge it/)],
    });
  });

  test("a locked test that the runner is told to leave out is no pass", async () => {
    const cwd = branched({}, { "vitest.config.js": 'export default { test: { include: ["accept/b*"] } };' }, copy());
    const { report } = await reportOf(cwd, ["verify"]);
    expect(report).toMatchObject({
      verdict: "INCONCLUSIVE",
      reasons: [expect.stringMatching(/did not run: accept\/a.test.js/)],
    });
  });

  test("a judge's rounds appear in the dashboard as opinion, and leave the report as it was", async () => {
    const cwd = writeTree(copy(), { "rubric.md": "Be clear." });
    const { report } = await given(cwd);
    const read = (name: string) => readFileSync(join(cwd, "reports/proofline", name), "utf8");
    expect(read("index.html")).not.toMatch(/>\s*Opinion/);
    await proofline(
      ["judge", "--rubric", "rubric.md", "--artifacts", "rubric.md", "--reviewer", "echo VERDICT: FAIL"],
      { cwd },
    );
    expect(read("index.html")).toMatch(/>\s*Opinion/);
    expect(JSON.parse(read("report.json"))).toEqual(report);
  });
});
