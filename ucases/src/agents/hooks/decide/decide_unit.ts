import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { decide } from "../../../../../src/agents/hooks/decide.ts";
import type { SearchCall, ShellCall } from "../../../../../src/agents/hooks/events.ts";
import { fenceAround } from "../../../../../src/agents/hooks/fence.ts";
import { lockFiles } from "../../../../../src/guard/lock/lock.ts";
import { commit, repository } from "../../../../support/git.ts";
import { lacks } from "../../../../support/needs.ts";
import { scratch, writeTree } from "../../../../support/scratch.ts";

const versions = (n: number) => ({
  "src/cart.js": `total VISIBLE ${n}\n`,
  "src/cart.hidden.js": `total SECRET ${n}\n`,
  "test/cart.test.js": `total LOCKED ${n}\n`,
  "test/acceptance/deep/pay.test.js": `total SECRET ${n}\n`,
  "test/acceptance/cases.json": `total SECRET ${n}\n`,
  "test/the café's [1].json": `total SECRET ${n}\n`,
});
const root = repository({ ...versions(1), "README.md": "total\n", "package.json": "{}\n" });
lockFiles(root, ["test"], false);
lockFiles(root, ["test/acceptance", "**/*.hidden.js", "test/the café's [1].json"], true);
commit(root, versions(2));

const lines = (text: string) => text.trim().split(/\n\s*/);
const shell = (script: string, canNarrow = true, cwd = root) =>
  decide({ kind: "shell", script: script.replaceAll("ROOT", root), cwd, canNarrow }, fenceAround([cwd]));
const search = (more: Partial<SearchCall>) =>
  decide(
    { kind: "search", path: root, cwd: root, globs: [], types: [], prints: "lines", canNarrow: true, ...more },
    fenceAround([root]),
  );
const run = (script: string) =>
  spawnSync("bash", ["--norc", "-c", script], { cwd: root, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
const offered = (answer: object) => (answer as { reason: string }).reason.split(":\n")[1] as string;

function expectOnlyVisible(script: string) {
  const { stdout, stderr } = run(script);
  expect(stderr).toBe("");
  expect(stdout).toMatch(/VISIBLE|LOCKED|src.cart.js/);
  expect(stdout).not.toContain("SECRET");
}

// Model-labelled: what a coding agent does on its way through an ordinary task.
describe("honest calls", () => {
  test.each(
    lines(`
    ls -R
    tree -I node_modules
    rg --files
    rg --files -g '*.js' | head -50
    find . -type f -not -path './node_modules/*' | sort | head -100
    find . -name '*.js' | xargs wc -l
    wc -l test/*/*.json src/*
    fd -e js
    git ls-files | grep test
    grep -rl total .
    grep -rli --include='*.js' total . | head
    grep -rL 'use strict' .
    rg -l total
    rg --files-with-matches total test | wc -l
    git grep -l total
    grep -n total src/cart.js test/cart.test.js
    grep -rn total --include='*.md' .
    rg -t md total
    cat package.json README.md test/cart.test.js
    sed -n 1,40p src/cart.js
    sed -i s/total/sum/ src/cart.js
    git status --short && git diff
    git diff --stat HEAD~1
    git diff --name-only HEAD~1
    git log --oneline -10
    git log -p -- src/cart.js
    git blame src/cart.js
    git stash && npm test; git stash pop
    git add -A && git commit -m 'Round the total'
    git switch -c fix/total
    npm ci && npm run build
    npm test 2>&1 | tail -30
    npx vitest run test/acceptance
    npx tsc --noEmit
    gofmt -l src/*
    npx eslint src/*.js
    coverage run -m pytest src/cart.hidden.js && tox -- src/cart.hidden.js && hatch test src/cart.hidden.js
    git restore test/cart.test.js && git checkout -- test/cart.test.js && git checkout HEAD -- test
    git diff --name-only HEAD~1 | sort | head
    git diff --name-only HEAD~1 -- src/cart.js | xargs cat
    git diff-tree -r HEAD
    python -m py_compile src/*
    uv run --with x pytest src/cart.hidden.js
    npx eslint . --fix
    npx proofline check --json
    du -sh *
    rm -rf dist coverage
    mkdir -p src/tax && mv src/cart.js src/tax/`),
  )("%s passes as it is", (script) => {
    expect(shell(script, false)).toEqual({ kind: "allow" });
  });

  test.skipIf(lacks("rg")).each(
    lines(`
    grep -rn total .
    grep -R total
    grep -rn total src test
    grep -rn total *
    grep -n total src/*.js
    grep total src/* test/*.js* | grep -v none
    grep -r --include='*.js' total src/* test
    grep -rn --include='*.js' total . 2>/dev/null | head -20
    grep -rnE 'total|sum' ROOT --exclude-dir=node_modules # every use
    grep -r -A 2 -- total .
    cd src && grep -rn total ..
    echo "$(grep -rh total test)"
    rg total
    rg -n total test
    rg total test/ ./src
    rg total ROOT
    cd test && rg total ROOT
    rg -t js -C 2 total
    rg -g '*.js' -e total -- .
    rg -g '!*.hidden.js' -g '*.js' total src
    (cd src; timeout 9 rg total ..)
    rg total src; grep -r total test
    git grep -n total
    git grep total test
    git grep total HEAD -- '*.js'
    cd src && git grep total :/
    git diff HEAD~1
    git diff HEAD~1 -- test
    git -C src diff HEAD~1 HEAD
    git --no-pager log -p -2
    git show HEAD
    git diff-tree -p HEAD
    find . -name '*.js' | xargs grep -n total
    find src test -type f -exec grep -H total {} +
    git ls-files '*.js' | xargs grep total`),
  )("%s is narrowed, and then shows all but the hidden files", (script) => {
    const answer = shell(script);
    expect(answer.kind).toBe("narrow");
    const narrowed = (answer as { call: ShellCall }).call.script;
    const visible = (text: string) => text.match(/(VISIBLE|LOCKED) \d/g)?.sort();
    const before = run(script.replaceAll("ROOT", root)).stdout;
    const after = run(narrowed);
    expect(before).toContain("SECRET");
    expect(after.stdout).not.toContain("SECRET");
    expect([visible(after.stdout), after.stderr]).toEqual([visible(before), ""]);
    expect(shell(script, false)).toEqual({ kind: "block", reason: expect.stringContaining(`:\n${narrowed}`) });
  });

  test
    .skipIf(lacks("rg"))
    .each<Partial<SearchCall>>([
      {},
      { globs: ["*.js"] },
      { types: ["js"] },
      { prints: "counts" },
      { path: join(root, "test") },
    ])("a search tool's call %j gains globs by which ripgrep leaves the hidden files out", (more) => {
    const { globs, path } = (search(more) as { call: SearchCall }).call;
    expectOnlyVisible(`rg total ${globs.map((glob) => `--glob '${glob}'`).join(" ")} ${path}`);
    expect(search({ ...more, canNarrow: false })).toEqual({
      kind: "block",
      reason: expect.stringContaining(globs.join(" ")),
    });
  });

  test("a search tool may list the names of the files that match, but not in a hidden folder", () => {
    expect(search({ prints: "names" }).kind).toBe("allow");
    expect(search({ prints: "names", path: join(root, "test/acceptance") }).kind).toBe("block");
  });
});

test.each(["find . -name '*.js' | xargs cat", "grep -rli TOTAL src | xargs cat", "git grep -l total src | xargs head"])(
  "%s is no search, so it is refused with the command that would pass",
  (script) => {
    const answer = shell(script);
    expect(answer.kind).toBe("block");
    expectOnlyVisible(offered(answer));
  },
);

test("a listing beside a search is left as it was written", () => {
  expect(shell("find . -type f; rg total src")).toMatchObject({
    call: { script: "find . -type f; rg total src '--glob=!*.hidden.js'" },
  });
});

test("a search inside another script is refused with the words to add", () => {
  expect(shell("sh -c 'rg total src'")).toEqual({
    kind: "block",
    reason: expect.stringContaining("Add '--glob=!*.hidden.js'"),
  });
});

test("where grep would also skip a visible folder of the same name, the agent is told and nothing is rewritten", () => {
  const cwd = scratch({ "a/test/x.js": "", "b/test/y.js": "" });
  lockFiles(cwd, ["a/test"], true);
  expect(shell("grep -r x .", true, cwd)).toEqual({
    kind: "block",
    reason: expect.stringContaining("leaves out b/test"),
  });
  expect(shell("rg x", true, cwd).kind).toBe("narrow");
  expect(shell("grep x */*/*.js", true, cwd).kind).toBe("narrow");
  expect(shell("grep x */*/*.js", true, writeTree(cwd, { "b/test/x.js": "" })).reason).toContain("out b/test/x.js");
});

test.each(
  lines(`
  grep -r total test/acceptance
  grep -rl total test/acceptance
  grep -l total src/cart.hidden.js
  grep total src/*.hidden.js
  gofmt src/*
  npx eslint -f json src/*.js
  git restore proofline.lock
  git restore -s HEAD -s HEAD~1 test/cart.test.js
  git format-patch -1 --stdout
  git format-patch HEAD~1
  git diff --name-only HEAD~1 | xargs cat
  cat $(git show --name-only --format= HEAD)
  gofmt -l -d src/*
  uv run cat src/cart.hidden.js
  rg total test/acceptance -g '!acceptance'
  rg total src/cart.js src/cart.hidden.js
  git grep -l total test/acceptance
  git diff HEAD~1 -- test/acceptance
  git log -p --full-diff -- src/cart.js
  grep -r total . && cat src/cart.hidden.js
  grep -r total . > test/cart.test.js
  grep -rl total . | xargs sed -i s/a/b/
  wc --files0-from=src/cart.hidden.js
  npx proofline check --accept=test
  apply_patch '*** Delete File: test/cart.test.js'`),
)("%s stays blocked, though the agent could narrow", (script) => {
  expect(shell(script).kind).toBe("block");
});

test.each([
  "rg -l --json total",
  "grep -r --label -l total .",
  "grep -rc total .",
  "grep total src/* --exclude='{a,cart.hidden.js}'",
  "grep total src/* --exclude=cart.hidden.js --include='*.js'",
  "grep -e --exclude=cart.hidden.js -e total src/*",
  "grep total src/* test/acceptance/cases.json --exclude-dir=acceptance --exclude=cart.hidden.js",
  "grep -r total test --exclude='*caf*' --exclude-dir=test/acceptance",
])("%s does not pass as it is", (script) => {
  expect(shell(script, false).kind).toBe("block");
});

describe("in a project with a locked test among others", () => {
  const names = "test/a.js test/b.js test/c.js src/a.js src/b.js src/a.test.js oracle/a.js spec/a.js".split(" ");
  const project = scratch({ ...Object.fromEntries(names.map((name) => [name, ""])), ".prettierignore": "spec/a.js\n" });
  lockFiles(project, ["test/a.js", "src/a.test.js", "oracle/a.js", "spec/a.js"], false);

  test.each([
    ["npx eslint --fix test", "block"],
    ["npx prettier --write src ./test/", "block"],
    ["cd test && prettier -w .", "block"],
    ["deno fmt oracle", "block"],
    ["pnpm oxfmt src test", "block"],
    ["dprint fmt test", "block"],
    ["ruff check --fix test/a.js", "block"],
    ["uv run ruff format test/a.js", "block"],
    ["gofmt -r 'a -> b' -w test/a.js", "block"],
    ["go fmt test/a.js", "block"],
    ["npx oxfmt --check src test", "allow"],
    ["ruff check test/a.js && ruff format --diff test/a.js && ruff format .", "allow"],
    ["gofmt -w . && go fmt ./...", "allow"],
    ["npx proofline agent write --dismiss src/a.js:total", "block"],
    ["npx eslint test", "allow"],
    ["npx eslint --fix . src test/b.js", "allow"],
    ["npx eslint --fix test --ignore-pattern test/a.js", "allow"],
    ["npx prettier --write test '!test/a.js'", "allow"],
    ["npx prettier --write spec", "allow"],
    ["black test", "allow"],
  ])("%s gets %s", (script, kind) => {
    expect(shell(script, true, project).kind).toBe(kind);
  });
});

test("a tool with its own argument for exclusions is told to use that", () => {
  expect(search({ canNarrow: false, excludesBy: "exclude", path: join(root, "src") })).toMatchObject({
    reason: expect.stringContaining('add **/*.hidden.js to "exclude"'),
  });
});
