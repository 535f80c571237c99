import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { planStarts } from "../../../../../src/collect/detect/starts.ts";
import { inventoryOf } from "../../../../../src/collect/inventory.ts";
import { loadConfig } from "../../../../../src/config/load.ts";
import { JAVASCRIPT_RUNNERS } from "../../../../../src/runners/index.ts";
import { lacks } from "../../../../support/needs.ts";
import { scratch } from "../../../../support/scratch.ts";

const manifest = (scripts: object, more = {}) => JSON.stringify({ scripts, ...more });
const needsShell = test.skipIf(process.platform === "win32");

function plan(scripts: string | object, { files = {}, args = [], runner, fields } = {}) {
  const root = scratch({
    "package.json": manifest(typeof scripts === "string" ? { test: scripts } : scripts, fields),
    "test/a.test.js": 'require("node:test");',
    "test/b.test.js": "",
    ...files,
  });
  const { suites, records } = planStarts(
    { ...inventoryOf(root, loadConfig(root)), runners: JAVASCRIPT_RUNNERS },
    runner,
    args,
  );
  const starts = suites.flatMap((suite) => suite.starts);
  const lines = starts.map(({ runner, cwd, env, args, nodeFlags = [], script }) => {
    const variables = Object.entries(env).filter(([name]) => /^[A-Z]$/.test(name));
    const words = [...nodeFlags, runner.name, ...args, ...(script?.paths ?? []).map((path) => path.replace(root, ""))];
    const folder = cwd === root ? [] : [`${relative(root, cwd).replaceAll("\\", "/")}:`];
    return [...folder, ...variables.sort().map((entry) => entry.join("=")), ...words].join(" ");
  });
  const said = (type: string) => records.flatMap((record) => (record.type === type ? record.message : []));
  return { lines, starts, faults: said("fault"), notes: said("note") };
}

function expectStarts(scripts: string | object, lines: string[], options?: object) {
  expect(plan(scripts, options)).toMatchObject({ lines, faults: [] });
}

describe("flags", () => {
  test.each([
    ["vitest run src --typecheck --coverage --reporter dot -t slow", "vitest src --typecheck -t slow"],
    ["vitest --coverage run --project run --watch=false", "vitest --project run"],
    ["vitest --coverage.provider v8 --coverage.enabled src --no-watch", "vitest src"],
    ["jest --globalSetup ./a.js --reporters a b --watchAll -w 2", "jest --globalSetup ./a.js -w 2"],
    ["jest --roots a b --coverage unit --coverageReporters=lcov", "jest unit --roots a b"],
    ["jest --ci -- unit", "jest unit --ci"],
    ["node --expose-gc -r ./a.js node_modules/jest/bin/jest.js -i", "--expose-gc -r ./a.js jest -i"],
    ["c8 --all -r lcov node --import ./a.js --test --test-reporter spec 'test/**'", "node --import=./a.js test/**"],
    ["borp --timeout 9 -p 'test/*.js' --expose-gc", "node --expose-gc test/*.js"],
    [
      "deno test -RW=tmp --coverage --filter slow src -- one",
      "deno --allow-read --allow-write=tmp --filter=slow -- one src",
    ],
  ])("of `%s` drops only those for watching, reporting and coverage", (line, start) => expectStarts(line, [start]));

  test("the user's flag replaces the script's under either name, and no list swallows the user's words", () => {
    const args = ["cart", "-c", "b.json", "--maxWorkers=2"];
    expectStarts("jest --config a.json -i --roots src", [`jest ${args.join(" ")} --roots src`], { args });
    expectStarts("deno test -A --filter slow", ["deno --allow-all --filter=quick"], { args: ["--filter", "quick"] });
  });

  test("Deno's examples get a start of their own", () => {
    expect(plan("deno test --doc").starts.map(({ env }) => env.PROOFLINE_DOC_TESTS)).toEqual(["1", undefined]);
  });
});

describe("as a shell reads it", () => {
  needsShell.each([
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is a shell's
    ["A=${UNSET_HERE:-test} B='$5' jest", ["A=test B=$5 jest"]],
    ["A=1; export B=$A && C=$(echo 'x y') jest && jest -i", ["B=1 C=x y jest", "B=1 jest -i"]],
    ["node --test $(find test -name 'a*.js') > missing/out.txt", ["node test/a.test.js"]],
    ["node --test test/*.js 2>&1 | tee log", ["node test/a.test.js test/b.test.js"]],
    ["find test -name 'a*' -print0 | xargs -0 node --test", ["node test/a.test.js"]],
    ["find test -name 'a*' -exec node --test {} +", ["node test/a.test.js"]],
    ["for A in 1 2; do A=$A jest || exit 1; done", ["A=1 jest", "A=2 jest"]],
    ['if [ -n "$UNSET_HERE" ]; then jest --ci; else jest -i; fi', ["jest -i"]],
    ["jest || jest --onlyFailures -i", ["jest"]],
    ["set -a && . ./vars && jest", ["A=sourced jest"]],
    ["unit() { jest $1; }; unit a && unit b", ["jest a", "jest b"]],
    ["sh -c 'A=1 jest $0' b", ["A=1 jest b"]],
    ["bash run.sh -i", ["test: A=1 jest -i"]],
  ])("`%s`", (line, lines) => {
    const script =
      '#!/bin/bash\nset -eu\ncd "$(dirname "$0")/test"\nif [[ -d . && -f a.test.js ]]; then\n A=1 exec jest "$@"\nfi\n';
    const scripts = { test: line };
    expectStarts(scripts, lines, {
      files: { vars: "A=sourced", "run.sh": script },
      runner: /jest|run/.test(line) ? "jest" : undefined,
    });
  });

  test.each([
    ["(cd test && A=1 jest) && jest -i", ["test: A=1 jest", "jest -i"]],
    ["export A=1 && cross-env B='x y' vitest", ["A=1 B=x y vitest"]],
    ["vitest run && A=1 node --test", ["vitest", "A=1 node"]],
    ["node test/a.test.js", [`node ${process.platform === "win32" ? "\\test\\" : "/test/"}a.test.js`]],
  ])("`%s`", (line, lines) => expectStarts(line, lines));

  needsShell("runs none of the script's programs, and writes none of its files", () => {
    const { starts } = plan("rm -rf test/* && echo $HOME > test/a.test.js && find test -delete; node --test test/*.js");
    expect(inventoryOf(starts[0].cwd, loadConfig(starts[0].cwd)).all).toContain("test/b.test.js");
    expect(starts[0].script.paths).toEqual(["test/a.test.js", "test/b.test.js"]);
  });
});

describe.skipIf(lacks("make"))("through make", () => {
  const fields = { devDependencies: { mocha: "11" } };
  const Makefile = `UI = bdd
test: lint
\t@A=1 ./node_modules/.bin/mocha \\
\t\t--require should --ui $(UI)
lint:
\t+touch test/made.js --token $(HOME)
test-all:
\trm test/b.test.js && $(MAKE) test UI=tdd
`;

  test("a target's commands are followed, none of them is run, and no variable's value is told", () => {
    const { lines, starts, faults, notes } = plan("make -j 2 test-all", { files: { Makefile }, fields });
    expect([lines, faults]).toEqual([["A=1 mocha --require=should --ui=tdd"], []]);
    expect(readdirSync(join(starts[0].cwd, "test"))).toEqual(["a.test.js", "b.test.js"]);
    expect(notes.join()).toContain("`touch test/made.js --token`");
  });

  test("a target that the test target hands on to is followed, whatever its name", () => {
    const files = { Makefile: ".PHONY: test\ntest:\n\t@$(MAKE) unit\nunit:\n\t@A=1 mocha --ui tdd\n" };
    const { lines, faults } = plan("make test", { files, fields });
    expect([lines, faults]).toEqual([["A=1 mocha --ui=tdd"], []]);
  });

  test("where a dry run would not show all, it is said that the runner was started without its flags", () => {
    const { lines, faults } = plan("make test", {
      files: { Makefile: `export B=1\n${Makefile}`, "test/a.test.js": "" },
      fields,
    });
    expect([lines, faults]).toEqual([["mocha"], [expect.stringContaining("started the runner by itself")]]);
  });
});

describe("through other scripts", () => {
  const scripts = { unit: "A=1 jest", "test:a": "jest a", "test:b": "jest b", "test:b:watch": "jest c --watch" };
  test.each([
    ["npm run unit -- --config x", ["A=1 jest --config x"]],
    ["npm run -s unit --eaten", ["A=1 jest"]],
    ["B=2 yarn unit --config x", ["A=1 B=2 jest --config x"]],
    ["pnpm run --stream '/^test:.$/'", ["jest a", "jest b"]],
    ["pnpm jest -i && npx -y jest@30 --ci && yarn exec jest x", ["jest -i", "jest --ci", "jest x"]],
    ["node --run unit -- -i", ["A=1 jest -i"]],
    ["run-s test:*", ["jest a", "jest b"]],
    ["npm-run-all -p 'unit -- -i' 'test:**'", ["A=1 jest -i", "jest a", "jest b", "jest c"]],
    ["concurrently -n a,b 'npm:test:*(!watch)' 'jest z'", ["jest a", "jest b", "jest z"]],
    ["glob -c 'node --test' 'test/*.js'", ["node test/a.test.js test/b.test.js"]],
    ["npm test && npm run unit", ["A=1 jest"]],
  ])("`%s`", (line, lines) => expectStarts({ ...scripts, test: line }, lines));

  needsShell("a variable may name the script", () => {
    expectStarts({ ...scripts, test: "npm run test:$(echo b)" }, ["jest b"]);
  });

  test("what pretest runs from the folder of tests is no test", () => {
    expectStarts({ pretest: "node test/b.test.js", test: "jest" }, ["jest"]);
  });

  test("pretest and posttest count, and get the package's variables", () => {
    const { lines, starts } = plan(
      { pretest: "jest a", test: "jest b", posttest: "jest c" },
      { fields: { version: "1.2.3" } },
    );
    expect(lines).toEqual(["jest a", "jest b", "jest c"]);
    // A start holds only what differs from our own environment, and we may be under `npm test` ourselves.
    expect({ ...process.env, ...starts[1].env }).toMatchObject({
      npm_package_version: "1.2.3",
      npm_lifecycle_event: "test",
    });
    expect(starts[2].env).toMatchObject({ npm_lifecycle_event: "posttest" });
  });

  test("wireit's command and dependencies count", () => {
    const wireit = { test: { command: "jest b", dependencies: ["unit"], env: { B: "2" } } };
    expectStarts({ test: "wireit", unit: "jest a" }, ["jest a", "B=2 jest b"], { fields: { wireit } });
  });

  test("a Deno task keeps its globs, and runs its dependencies", () => {
    const tasks = { first: "A=1 deno test a", test: { command: "deno test src/**/*.ts", dependencies: ["first"] } };
    expectStarts({}, ["A=1 deno a", "deno src/**/*.ts"], { files: { "deno.json": JSON.stringify({ tasks }) } });
  });

  test("where `test` does not start node:test, the first script that does says how", () => {
    expectStarts({ one: "node test/a.test.js", unit: "node --no-warnings --test test" }, ["node --no-warnings test"]);
  });
});

describe("in a workspace", () => {
  const files = {
    "libs/a/package.json": manifest({ test: "jest", unit: "jest unit" }, { name: "@shop/a" }),
    "libs/a/a.test.js": "",
    "libs/b/package.json": manifest({ test: "vitest" }, { name: "b" }),
    "libs/b/b.test.js": "",
  };
  const inLibs = (line: string) =>
    plan(line, { files, fields: { workspaces: ["libs/*"] } }).lines.filter((each) => each.startsWith("libs"));

  test.each([
    ["A=1 npm test -ws", ["libs/a: A=1 jest", "libs/b: A=1 vitest"]],
    ["A=1 pnpm -r --filter '!b' test", ["libs/a: A=1 jest", "libs/b: vitest"]],
    ["npm run unit -w @shop/a -- -i", ["libs/a: jest unit -i", "libs/b: vitest"]],
    ["yarn workspace @shop/a unit", ["libs/a: jest unit", "libs/b: vitest"]],
    ["yarn workspaces foreach -A run unit", ["libs/a: jest unit", "libs/b: vitest"]],
    ["turbo run build unit --filter=./libs/*", ["libs/a: jest unit", "libs/b: vitest"]],
    ["cd libs/a && npm run unit", ["libs/a: jest unit", "libs/b: vitest"]],
  ])("`%s` reaches its packages, and the others run their own script", (line, lines) => {
    expect(inLibs(line)).toEqual(lines);
  });
});

describe("what is left out", () => {
  test("commands that start no runner are named, and are no fault", () => {
    const { faults, notes } = plan({ pretest: "tsc -p test/vitest", test: "echo use mocha && eslint jest && jest" });
    expect(faults).toEqual([]);
    expect(notes).toEqual([expect.stringContaining("`tsc -p test/vitest`, `eslint jest`")]);
  });

  test.each(["nyc ava", "playwright test", "node test/b.test.js", "cd .. && jest", "cd absent && jest", "echo 'open"])(
    "`%s` beside a runner is a fault, unless the user chose the runner",
    (line) => {
      const scripts = { test: "jest && npm run more", more: line };
      expect(plan(scripts).faults).toHaveLength(1);
      expect(plan(scripts, { runner: "jest" }).faults).toEqual([]);
    },
  );

  needsShell("a script that the shell stops in is a fault, with the shell's words", () => {
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is a shell's
    expect(plan("jest a && A=${UNSET_HERE:?needed} jest b").faults).toEqual([expect.stringContaining("needed")]);
  });

  needsShell("a note shows no value of a variable", () => {
    expect(plan("A=se; jest && upload --token $A$A").notes).toEqual([expect.stringContaining("`upload --token`")]);
  });

  test("an unknown wrapper is named, and the runner in it is started", () => {
    const { lines, notes } = plan("firebase emulators:exec 'jest -i'");
    expect(lines).toEqual(["jest -i"]);
    expect(notes).toEqual([expect.stringContaining("without `firebase emulators:exec`")]);
  });
});
