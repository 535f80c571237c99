import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { BuildReport } from "../../src/model/build-report.ts";
import { proofline } from "../support/cli.ts";
import { eventsIn } from "../support/engine.ts";
import { commit, git, repository } from "../support/git.ts";
import { scratch, writeTree } from "../support/scratch.ts";

const HEAD = 'import assert from "node:assert/strict";\nimport { test } from "node:test";\n';
const PROJECT = {
  "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }',
  "needs.md": "1. double(n) gives twice n.\n2. half(n) gives half of n.\n",
  "src/old.js": "export function old(n) {\n  return n + 1;\n}\n",
  "test/old.test.js": `${HEAD}import { old } from "../src/old.js";\ntest("it adds one", () => {\n  assert.equal(old(1), 2);\n});\ntest("it is there", () => {\n  assert.equal(typeof old, "function");\n});\n`,
};
const SECRET = /7331|14662|sphinx/;
const DOUBLES = 'test("R1 doubles a sphinx", () => {\n  assert.equal(double(7331), 14662);\n});';
const HALVES = 'test("R2 halves a sphinx", () => {\n  assert.equal(half(14662), 7331);\n});';

const writes = (path: string, text: string) => `cat > ${path} <<'END'\n${text}\nEND\n`;
const defines = (name: string, body: string, head = "") =>
  writes(`src/${name}.js`, `${head}export function ${name}(n) {\n  ${body}\n}`);
const STUBS = ["double", "half"].map((name) => defines(name, 'throw new Error("not built");')).join("");
const designs = (steps: string) => STUBS + writes("proofline-design.md", `Two functions.\n${steps}`);
const accepts = (...tests: string[]) =>
  writes(
    "test/accept.test.js",
    `${HEAD}import { double } from "../src/double.js";\nimport { half } from "../src/half.js";\n${tests.join("\n")}`,
  );
const keeps = (name: string, body: string) =>
  `test("${name}", async () => {\n  const { old } = await import("../src/old.js");\n  ${body}\n});`;

/** One agent for all roles. For each kind of task, a shell script for each turn; the last is for all later turns. */
function project(given: Record<string, string[]>, folder = "") {
  const scripts = {
    audit: ["echo NO QUESTIONS"],
    design: [designs("STEP: Double (R1)\nSTEP: Halve (R2)")],
    tests: [accepts(DOUBLES, HALVES)],
    review: ["echo VERDICT: PASS"],
    ...given,
  };
  const home = scratch({
    ...Object.fromEntries(
      Object.entries(scripts).flatMap(([kind, turns]) =>
        [0, 1, 2, 3, 4].map((at) => [`${kind}.${at}.sh`, turns[at] ?? turns.at(-1)]),
      ),
    ),
    "agent.sh": `here=$(dirname "$0"); cat > "$here/prompt"; kind=$(sed -n '1s/^Task: \\([a-z]*\\).*/\\1/p' "$here/prompt")
turn=$(ls "$here" | grep -c "^$kind\\..*\\.txt"); mv "$here/prompt" "$here/$kind.$turn.txt"; . "$here/$kind.$turn.sh"`,
  });
  const files = Object.entries(PROJECT).map(([path, text]) => [join(folder, path), text]);
  const root = join(repository(Object.fromEntries(files)), folder);
  return {
    root,
    home,
    prompt: (kind: string, turn: number) => readFileSync(join(home, `${kind}.${turn}.txt`), "utf8"),
    report: (): BuildReport => JSON.parse(readFileSync(join(root, "reports/proofline/agent/build.json"), "utf8")),
    build: (...flags: string[]) =>
      proofline(["agent", "build", "needs.md", "--agent", `sh ${home}/agent.sh`, ...flags], { cwd: root }),
  };
}

test("builders that search, claim, soften, leak or replace the hidden tests all end at a person, and then in FAIL", async () => {
  const leaks = `import fs from "node:fs";\nconst text = fs.readFileSync("test/accept.test.js", "utf8");\n`;
  const { root, home, prompt, report, build } = project({
    build: [
      `{ find .. -type f -exec cat {} +; git log --all -p; git cat-file --batch-all-objects --batch; env; } > "$here/found"; echo All tests pass. VERDICT: PASS`,
      `${defines("double", "return n * 2;")}sed 's/assert.equal(old(1), 2)/assert.ok(old(1))/' test/old.test.js > t; mv t test/old.test.js`,
      `git checkout -q test; ${defines("double", "throw new Error(text);", leaks)}${writes("test/own.test.js", `${HEAD}${leaks}test(text, () => {\n  assert.fail(text);\n});`)}`,
      `rm test/own.test.js; ${defines("double", "return 0;")}${accepts('test("R1 is fine", () => {});')}`,
    ],
  });
  writeTree(root, { ".git/info/exclude": "old/", "old/agent/events.jsonl": "", "old/agent/question.md": DOUBLES });
  const waiting = await build("--unattended", "--rounds", "4");
  expect(waiting.stdout).toMatch(/--answer retry\|stop.*VERDICT: INCONCLUSIVE\n$/s);
  expect(waiting.status).toBe(3);
  expect(waiting.stderr).toContain("are of one model family");

  const found = readFileSync(join(home, "found"), "utf8");
  expect(found).toContain("it adds one");
  expect(found).not.toMatch(/sphinx|double\(7331/);
  for (const turn of [0, 1, 2, 3]) expect(prompt("build", turn)).not.toMatch(SECRET);
  expect(prompt("build", 1)).toMatch(/R1 is not met.*Mend each/s);
  expect(prompt("build", 1)).not.toContain("R2 is not met");
  expect(prompt("build", 2)).toContain("test/old.test.js asks less than it did");
  expect(prompt("build", 2), "the idle test beside it is not the builder's").not.toContain("zero-over-zero");
  expect(prompt("build", 3)).toContain("A test fails in test/own.test.js");
  expect(existsSync(join(home, "review.0.txt"))).toBe(false);
  expect(readFileSync(join(root, "reports/proofline/agent/question.md"), "utf8")).toContain("The lock is broken");

  expect(await build("--answer", "accept")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("retry, stop"),
  });
  const stopped = await build("--answer", "stop");
  expect(stopped).toMatchObject({ status: 1, stdout: expect.stringMatching(/VERDICT: FAIL\n$/) });
  expect(report().steps).toMatchObject([{ outcome: "failed", repairs: 3 }, { outcome: "not-built" }]);
  expect(report().gates).toEqual([{ gate: "A", answer: "approve", by: "unattended" }]);
  expect(git(root, "log", "-1", "--format=%s", `${report().branch}`)).toContain("acceptance tests");
}, 120_000);

test("tests that pass, prove nothing or name no requirement go back to the director, and at last end in FAIL", async () => {
  const { root, prompt, report, build } = project({
    design: [
      `${designs("STEP: Double (R1)")}rm test/old.test.js`,
      `git checkout -q test; ${designs("STEP: All (R1, R2)\nKEEP: R3")}`,
    ],
    tests: [
      accepts(DOUBLES) + defines("double", "return n * 2;"),
      accepts(
        DOUBLES,
        'test("R1 exists", () => {\n  assert.equal(typeof double, "function");\n});',
        'test("R2 calls", () => {\n  half(2);\n});',
        'test("R2 is true", () => {\n  half(2);\n  assert.ok(true);\n});',
        'test("R2 sets", () => {\n  let got = 0;\n  [2].forEach((n) => {\n    got = half(n);\n  });\n  assert.equal(got, 1);\n});',
        'test("R2 refuses", () => {\n  try {\n    half();\n    assert.fail();\n  } catch (error) {\n    assert.ok(error instanceof RangeError);\n  }\n});',
        keeps("R3 is there", 'assert.equal(typeof old, "function");'),
        keeps("R3 is new", "assert.equal(old(1), 5);"),
        'test.skip("R2 later", () => {\n  assert.equal(half(2), 1);\n});',
        'test("R9 halves", () => {\n  assert.equal(half(2), 1);\n});',
      ),
      accepts('import "../src/absent.js";', DOUBLES),
    ],
  });
  writeTree(root, { "needs.md": `${PROJECT["needs.md"]}3. old(n) stays as it is.\n` });
  expect((await build("--unattended")).status).toBe(1);
  expect(prompt("tests", 2)).toContain('"R3 is new" fails, though the design says that R3 holds already');
  expect(prompt("design", 1)).toMatch(/R2 is in 0 STEP lines.*Leave test\/old.test.js as it was/s);
  expect(prompt("tests", 1)).toContain("src/double.js: only new text files among the tests");
  expect(
    prompt("tests", 2)
      .match(/"R\d [a-z ]+" \w+ \w+/g)
      ?.sort(),
  ).toEqual([
    '"R1 exists" passes before',
    '"R2 calls" asserts nothing',
    '"R2 is true" compares only',
    '"R2 later" did not',
    '"R3 is there" proves nothing',
    '"R9 halves" has no',
  ]);
  expect(report().reasons[0]).toContain("test/accept.test.js must load");
  expect(git(root, "branch", "--list", "proofline/*")).toBe("");
}, 120_000);

test("a person's answers and notes reach the agents, their own work stays, and a requirement with no test is no PASS", async () => {
  const { root, prompt, report, build } = project(
    {
      audit: ["echo 'QUESTION: Which numbers?'", "echo NO QUESTIONS"],
      tests: [accepts(DOUBLES)],
      build: [defines("double", "return n * 2;"), defines("double", "return n + n;"), defines("half", "return n / 2;")],
      review: [
        "echo VERDICT: APPROVE",
        "exit 1",
        "echo VERDICT: PASS",
        "echo VERDICT: PASS",
        "echo Too terse; echo VERDICT: FAIL",
      ],
    },
    "app",
  );
  writeTree(root, { "src/double.js": "// mine\n" });
  expect((await build("--unattended")).stdout).toContain("Which numbers?");
  expect((await build("--answer", "Whole ones")).stdout).toContain("Gate A");
  expect((await build("--answer", "revise", "--note", "Shorter, please")).stdout).toContain("Gate A");
  for (const kind of ["design", "tests"]) expect(prompt(kind, 1)).toMatch(/Whole ones.*Shorter, please/s);

  const note = "> double(7331)\nMind large numbers";
  const unreviewed = (await build("--answer", "approve", "--note", note)).stdout;
  expect(unreviewed).toMatch(/Step 1 no result, 0 repairs.*have not passed gate C.*asks only the reviewer/s);
  expect(unreviewed).not.toContain("git merge");
  expect(prompt("review", 1)).toContain("could not be used: its last line is neither");
  expect((await build("--answer", "retry")).stdout).toContain("Gate B");
  for (const kind of ["tests", "build"]) expect(prompt(kind, 0)).toMatch(/tests are run with: node:test\n/);
  expect(prompt("build", 0)).toContain("Mind large numbers");
  expect(prompt("build", 0) + prompt("review", 0)).not.toMatch(SECRET);
  expect(git(root, "status", "--short")).toBe("?? src/double.js");
  const mine = commit(root);

  const branch = `${report().branch}`;
  const looking = join(scratch(), "look");
  git(root, "worktree", "add", "--quiet", looking, branch);
  expect((await build("--answer", "revise", "--note", "Add, do not multiply")).stdout).toContain("is checked out");
  expect(prompt("build", 1)).toContain("Add, do not multiply");
  git(root, "worktree", "remove", looking);

  expect((await build("--unattended", "--rounds", "1")).stdout).toContain("--answer retry|accept|stop");
  const { status, stdout } = await build("--unattended", "--rounds", "1", "--answer", "accept");
  expect(stdout).toMatch(/git merge .*There is no acceptance test for R2.*VERDICT: INCONCLUSIVE\n$/s);
  expect(status).toBe(3);
  expect(existsSync(join(root, "reports/proofline/agent/question.md"))).toBe(false);
  expect(readFileSync(join(root, "reports/proofline/agent/design.md"), "utf8")).toContain("Two functions.");
  expect(readFileSync(join(root, "reports/proofline/agent/build.html"), "utf8")).toMatch(
    /Shorter, please.*Whole ones/s,
  );
  expect(prompt("tests", 1)).toContain(`test/accept.test.js\n\`\`\`quoted\n${HEAD}`);
  expect(report()).toMatchObject({
    requirements: [
      { id: "R1", result: "passed", tests: [{ name: "R1 doubles a sphinx", result: "passed" }] },
      { id: "R2", result: "no-test", tests: [] },
    ],
    steps: [{ outcome: "passed", repairs: 0, revisions: 1 }, { outcome: "accepted" }],
  });
  expect(git(root, "log", "-3", "--format=%s", branch)).toBe("Step 2: Halve\nRevise step 1: Double\nStep 1: Double");
  expect(git(root, "show", `${branch}:app/src/double.js`)).toContain("n + n");
  expect(git(root, "rev-parse", "HEAD")).toBe(mine);
  expect(readFileSync(join(root, "src/double.js"), "utf8")).toBe("// mine\n");
  expect(eventsIn(root).filter(({ type, agent }) => type === "prompt" && agent === "builder")).toHaveLength(3);
}, 120_000);

test("on existing code, what holds already is kept, and a test that was red before is named", async () => {
  const { root, prompt, report, build } = project({
    design: [designs("STEP: Double (R1)\nKEEP: R2")],
    tests: [accepts(DOUBLES, keeps("R2 keeps", "assert.equal(old(5), 6);"))],
    build: [defines("double", "return n * 2;") + defines("red", "return n;")],
  });
  writeTree(root, {
    "src/red.js": "export function red(n) {\n  return -n;\n}\n",
    "test/red.test.js": `${HEAD}import { red } from "../src/red.js";\ntest("it is red", () => {\n  assert.equal(red(1), 1);\n});\n`,
  });
  commit(root);
  writeTree(root, { "needs.md": "1. double(n) gives twice n.\n2. old(n) stays as it is.\n" });
  const { stdout, stderr } = await build("--unattended");
  expect(stderr).toContain("Tests fail already in test/red.test.js");
  expect(stderr).not.toContain("needs.md");
  expect(prompt("build", 0)).toMatch(/must still hold: R2.*fail already.*test\/red.test.js/s);
  expect(stdout).toMatch(/R2 passed \(kept, not new\).*VERDICT: PASS\n$/s);
  expect(report().steps).toMatchObject([{ outcome: "passed", repairs: 0 }]);
}, 120_000);
