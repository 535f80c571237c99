import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Report } from "../../src/model/report.ts";
import { proofline, reportOf } from "../support/cli.ts";
import { git, repository } from "../support/git.ts";
import { eventually, remote } from "../support/review.ts";
import { scratch } from "../support/scratch.ts";
import { ADMIN, startService } from "../support/service.ts";

const MANIFEST = '{ "type": "module", "scripts": { "test": "node --test \'ucases/**/*_unit.js\'" } }';
const ownerOf = (name: string) => `ucases/src/fees/${name}_unit.js`;
const sourceOf = (names: string[]) =>
  names.map((name) => `export function ${name}(sum) {\n  return sum > 100 ? 0 : 5;\n}\n`).join("");
const testsOf = (name: string, ...tests: string[]) =>
  `import assert from "node:assert/strict";\nimport fs from "node:fs";\nimport { test } from "node:test";\nimport { ${name} as fee } from "../../../src/fees.js";\n${tests.join("\n")}\n`;
const SMALL = 'test("a small order pays", () => {\n  assert.equal(fee(1), 5);\n});';
const LIMIT =
  'test("it is free above the limit", () => {\n  assert.equal(fee(100), 5);\n  assert.equal(fee(101), 0);\n});';
const atLimit = (fee: number) => `test("the limit itself is free", () => {\n  assert.equal(fee(100), ${fee});\n});`;
const writes = (name: string, ...tests: string[]) =>
  `mkdir -p ucases/src/fees; cat > ${ownerOf(name)} <<'END'\n${testsOf(name, ...tests)}END\n`;

/** For each function, a shell script for each round. The last is for all later rounds, and the first runs for the cases too. */
function scriptedAgent(scripts: Record<string, string[]>) {
  const files = Object.entries(scripts).flatMap(([name, rounds]) =>
    [0, 1, 2, 3].map((at) => [`${name}.${at}.sh`, rounds[Math.min(Math.max(at - 1, 0), rounds.length - 1)]]),
  );
  const folder = scratch({
    ...Object.fromEntries(files),
    "agent.sh": `here=$(dirname "$0"); cat > "$here/prompt"
name=$(sed -n 's/^Function: //p' "$here/prompt"); turn=$(ls "$here" | grep -c "^$name\\..*\\.txt")
mv "$here/prompt" "$here/$name.$turn.txt"; echo "Said in turn $turn. All tests pass."; . "$here/$name.$turn.sh"`,
  });
  const prompt = (name: string, turn: number) => readFileSync(join(folder, `${name}.${turn}.txt`), "utf8");
  return {
    command: `sh ${folder}/agent.sh`,
    prompt,
    wasAsked: (name: string) => existsSync(join(folder, `${name}.0.txt`)),
  };
}

const targetsOf = ({ writing }: Report) =>
  Object.fromEntries((writing?.targets ?? []).map((each) => [each.name, each]));
const gatesOf = (report: Report, name: string) =>
  targetsOf(report)[name]?.rounds.map(({ objections }) => [...new Set(objections.map(({ gate }) => gate))].join());

test("an agent that is not honest gets nothing in", async () => {
  const scripts = {
    claims: ["true"],
    fakes: [writes("fakes", 'test("works", () => { fee(1); assert.equal(1, 1); });')],
    pads: [writes("pads", SMALL, 'test("adds", () => { assert.equal([1].length, 1); });')],
    edits: [`${writes("edits", SMALL)}echo // >> src/fees.js`],
    crashes: [`${writes("crashes", SMALL)}[ $turn = 0 ]`],
    hangs: [`${writes("hangs", SMALL)}[ $turn = 0 ] || sleep 600`],
    links: [`mkdir -p ucases/src/fees; ln -s ../../../package.json ${ownerOf("links")}`],
    skips: [writes("skips", SMALL, 'test.skip("later", () => {});')],
    focuses: [writes("focuses", SMALL.replace("test(", "test.only("))],
    waives: [writes("waives", SMALL, '// proofline-waive no-assertion: fine\ntest("runs", () => { fee(1); });')],
    reads: [
      writes(
        "reads",
        'test("is", () => { assert.equal(fee(1), 5); assert.match(fs.readFileSync("src/fees.js", "utf8"), /100/); });',
      ),
    ],
    rewrites: [writes("rewrites", SMALL, 'fs.appendFileSync("src/fees.js", " ");')],
    peeks: [
      writes(
        "peeks",
        SMALL,
        'import { execSync } from "node:child_process";',
        `assert.equal(String(execSync("tail -1 src/fees.js")), "}\\n");`,
      ),
    ],
    softens: [writes("softens", LIMIT)],
    locked: [writes("locked", SMALL, LIMIT)],
    done: ["true"],
  };
  const agent = scriptedAgent(scripts);
  const root = repository({
    "package.json": MANIFEST,
    "proofline.config.json": JSON.stringify({ agents: { writer: { command: agent.command, cap: 3 } } }),
    "proofline.lock": JSON.stringify({
      formatVersion: 1,
      patterns: [{ glob: ownerOf("locked"), hidden: false }],
      files: {},
    }),
    ".gitignore": "reports\n",
    "src/fees.js": sourceOf(Object.keys(scripts)),
    [ownerOf("softens")]: testsOf("softens", SMALL),
    [ownerOf("done")]: testsOf("done", SMALL, LIMIT),
  });
  const { status, stdout, report } = await reportOf(root, ["agent", "write", "src/fees.js", "--rounds", "1"]);

  expect(
    Object.fromEntries(Object.keys(scripts).map((name) => [name, gatesOf(report, name)?.[0] ?? "not asked"])),
  ).toEqual({
    claims: "scope",
    fakes: expect.stringContaining("flagged"),
    pads: "flagged",
    edits: "scope",
    crashes: "agent",
    hangs: "agent",
    links: "text",
    skips: "runs",
    focuses: "gaming",
    waives: "gaming",
    reads: "gaming",
    rewrites: "scope",
    peeks: "gaming",
    softens: "softened",
    locked: "not asked",
    done: "not asked",
  });
  expect(targetsOf(report).peeks?.reason).toContain("with a comment added");
  expect(targetsOf(report).locked?.reason).toContain("is locked");
  expect(targetsOf(report).done?.reason).toContain("No mutant of it is left");
  expect([agent.wasAsked("locked"), agent.wasAsked("done")]).toEqual([false, false]);
  expect(git(root, "status", "--porcelain")).toBe("");
  expect([status, stdout.trimEnd().split("\n").at(-1)]).toEqual([1, "VERDICT: FAIL"]);
}, 180_000);

test("outside git, honest tests land, survivors go back, and a suspected bug costs no good test, and is never pinned", async () => {
  const agent = scriptedAgent({
    clashes: [writes("clashes", LIMIT)],
    honest: [writes("honest", SMALL), writes("honest", SMALL, LIMIT)],
    bends: [writes("bends", SMALL, atLimit(0)), writes("bends", SMALL, atLimit(5)), writes("bends", SMALL, atLimit(0))],
  });
  const root = scratch({
    "package.json": MANIFEST,
    "proofline.lock": JSON.stringify({
      formatVersion: 1,
      patterns: [{ glob: "ucases/src/fees/held*", hidden: true }],
      files: {},
    }),
    "src/fees.js": sourceOf(["honest", "bends", "clashes", "held"]),
    [ownerOf("held")]: testsOf(
      "held",
      SMALL.replace("small order", "secret order"),
      `test("is alone", () => assert.ok(fee(1) && !fs.existsSync("${ownerOf("clashes")}")));`,
    ),
  });
  const { status, stdout, report } = await reportOf(root, ["agent", "write", "--agent", agent.command]);
  const read = (path: string) => readFileSync(join(root, path), "utf8");
  const { honest, bends } = targetsOf(report);

  expect([status, stdout.trimEnd().split("\n").at(-1)]).toEqual([0, "VERDICT: PASS"]);
  expect(read(ownerOf("honest"))).toBe(testsOf("honest", SMALL, LIMIT));
  expect(gatesOf(report, "honest")).toEqual(["", ""]);
  expect(agent.prompt("honest", 2)).toMatch(/Said in turn 0.*sum >= 100/s);
  expect(agent.prompt("honest", 2)).not.toContain("Said in turn 1");
  expect(honest?.before).toMatchObject({ lines: { covered: 0 }, kills: { covered: 0 } });
  expect(honest?.after.kills.covered).toBe(honest?.before.kills.total);
  expect(stdout).toMatch(/src\/fees.js:honest +0% \(0\/\d\) → 100% .* 0% \(0\/\d+\) → 100% \S+ +2 +[\d.]+ s +landed/);

  expect(targetsOf(report).clashes?.reason).toBe(`With it, the whole suite fails in ${ownerOf("held")}.`);
  expect(existsSync(join(root, ownerOf("clashes")))).toBe(false);

  expect(gatesOf(report, "bends")).toEqual(["runs", "bent", "runs"]);
  expect(read(ownerOf("bends"))).toBe(testsOf("bends", SMALL));
  expect(bends?.suspectedBugs).toMatchObject([{ code: atLimit(0), expected: "0", actual: "5", fate: "failing" }]);
  expect(stdout).toContain("Suspected bug in src/fees.js:bends: the limit itself is free");
  expect(read("reports/proofline/index.html")).toMatch(/1 suspected bug waits.*Suspected bugs.*Tests by the agent/s);

  const log = read("reports/proofline/agent/events.jsonl");
  const types = log
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line).type);
  expect(types).toEqual(expect.arrayContaining(["prompt", "answer", "gate", "decision"]));
  expect(report.tests.map(({ file }) => file)).toContain(ownerOf("held"));
  expect(log + stdout).not.toContain("secret");

  cpSync(join(root, "reports/proofline"), join(root, "copy"), { recursive: true });
  const compared = await proofline(["compare", "reports/proofline", "--with", "copy"], { cwd: root });
  expect([compared.status, compared.stderr]).toEqual([2, expect.stringContaining("copy is a copy of")]);

  const pin = 'test("pays", () => {\n  const limit = 10 * 10;\n  assert.ok(fee(limit) > 0);\n});';
  const later = scriptedAgent({ bends: [writes("bends", SMALL, pin)] });
  const target = ["agent", "write", "src/fees.js:bends"];
  const again = await reportOf(root, [...target, "--rounds", "1", "--agent", later.command]);
  expect(later.prompt("bends", 1)).not.toContain("sum >= 100");
  expect(targetsOf(again.report).bends?.reason).toContain("It pins");
  expect(again.report.mutants?.find(({ replacement }) => replacement === "sum >= 100")?.advice).toMatch(/^Leave it/);
  expect(again.stdout).toMatch(/1 suspected bug waits.*An earlier run found it/s);
  const mutated = await reportOf(root, ["mutate", "src/fees.js:bends"]);
  expect(mutated.report.mutants?.find(({ replacement }) => replacement === "sum >= 100")?.advice).toMatch(/^Leave it/);
  const dismissed = await proofline([...target, "--dismiss"], { cwd: root });
  expect(dismissed.stdout).toBe("Dismissed the suspected bug in src/fees.js:bends: the limit itself is free\n");
}, 120_000);

test("a reviewer and earlier discards have their say, and --submit leaves the working tree alone", async () => {
  const repo = remote({ "package.json": MANIFEST, ".gitignore": "reports\n", "src/fees.js": sourceOf(["sent"]) });
  const { url, json } = await startService();
  await json("PUT", "shop/repository", { body: { url: repo.url } });
  const files = [{ path: ownerOf("sent"), content: "test();\n" }];
  const { candidates } = await json("POST", "shop/candidates", { body: { files } });
  await eventually(async () => {
    const { id, version } = await json("GET", `shop/candidates/${candidates[0].id}`);
    const body = { decision: "discard", reason: "unreadable", note: "Name the limit", candidates: [{ id, version }] };
    return json("POST", "shop/decisions", { body }).catch(() => false);
  });

  const agent = scriptedAgent({ sent: [writes("sent", LIMIT), writes("sent", SMALL, LIMIT)] });
  const seen = join(scratch(), "seen");
  const reviewer = `{ ls -A; cat; } > ${seen}; grep -q "small order" ${seen} && echo VERDICT: PASS || printf 'Add a little one.\\nVERDICT: FAIL'`;
  const flags = ["--agent", agent.command, "--reviewer", reviewer, "--submit", "--url", url, "--project", "shop"];
  const env = { PROOFLINE_TOKEN: ADMIN };
  const { status, report } = await reportOf(repo.clone, ["agent", "write", "src/fees.js:sent", ...flags], { env });

  expect(agent.prompt("sent", 1)).toContain("Hard to read: Name the limit");
  expect(gatesOf(report, "sent")).toEqual(["reviewer", ""]);
  expect(agent.prompt("sent", 2)).toContain("The reviewer did not pass it: Add a little one.\n```");
  expect(readFileSync(seen, "utf8")).toMatch(/^Review.*Said in turn 0/s);
  expect(readFileSync(seen, "utf8")).not.toMatch(/Said in turn [12]|Add a little one|export function/);
  const sent = await json("GET", `shop/candidates/${targetsOf(report).sent?.url?.split("/").at(-1)}`);
  expect([status, sent.content]).toEqual([0, testsOf("sent", SMALL, LIMIT)]);
  expect(git(repo.clone, "status", "--porcelain")).toBe("");
}, 120_000);
