import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { execute, proofline, reportOf } from "../support/cli.ts";
import { BROKEN_GO_PROJECT, goFile, goModule, JUDGED_GO_PROJECT } from "../support/conformance/go-corpus.ts";
import { git, repository } from "../support/git.ts";
import { lacks } from "../support/needs.ts";
import { scratch, writeTree } from "../support/scratch.ts";
import { asking, partIn } from "../support/vitest-project.ts";

async function runIn(root: string, args = ["run"]) {
  const { status, report } = await reportOf(root, args);
  const part = partIn(root);
  const evidenceOf = (name: string) => part.tests.find((each) => each.name === name);
  return { root, status, report, part, evidenceOf, ask: asking(report) };
}
type Run = Awaited<ReturnType<typeof runIn>>;

describe.skipIf(lacks("go"))("go test", () => {
  describe("on honest tests and fakes", () => {
    let run: Run;
    beforeAll(async () => {
      run = await runIn(repository(JUDGED_GO_PROJECT), ["run", "--", "-parallel", "4", "-coverprofile=cover.out"]);
    });

    test("it finds each module with no config, every test passes, and no file is touched", () => {
      expect([run.part.tools, run.part.faults]).toEqual([["go"], []]);
      const others = run.report.tests.filter(({ outcome }) => outcome !== "passed");
      expect(others.map(({ name, outcome }) => `${name} ${outcome}`).sort()).toEqual([
        "TestHonestSubtests > skipped skipped",
        "TestSkipped skipped",
        "TestUnsureSkipsEveryCase > a skipped",
      ]);
      expect(run.report.totals.tests.passed).toBe(35);
      expect(git(run.root, "status", "--porcelain")).toBe("");
    });

    test("each fake gets its own finding, and no other test gets any", () => {
      const accused = run.report.findings.filter((each) => each.test);
      expect(accused.map(({ test, code, level }) => `${test} ${code} ${level}`).sort()).toEqual([
        "TestFakeInParallel zero-over-zero warn",
        "TestFakeOnlyNamesIt zero-over-zero warn",
        "TestFakeOwnSum zero-over-zero warn",
        "TestFakeOwner zero-over-zero block",
        "TestStray off-target block",
      ]);
      const orphans = run.report.findings.filter(({ code }) => code === "orphan");
      expect(orphans).toMatchObject([{ file: "stock/stock.go.Quarter_unit_test.go" }]);
    });

    test("a test has what it, its subtests and TestMain entered, and nothing of its neighbours or of loading", () => {
      for (const name of [
        "TestHonestCalls",
        "TestHonestSubtests",
        "TestHonestCleansUp",
        "ExampleDouble",
        "FuzzHonest",
      ]) {
        expect(run.ask.entered(name)).toEqual(["Double", "Prepare"]);
      }
      expect(run.ask.entered("TestHonestCallsAnEmptyMethod")).toEqual(["Item.Reset", "Prepare"]);
      expect(run.ask.entered("TestHonestAcrossModules")).toEqual(["Double", "ring"]);
    });

    test("a copy of the test binary is measured though it exits or is killed, in an environment of its own", () => {
      expect(["TestHonestExitsInACopy", "TestHonestKillsACopy"].map(run.ask.entered)).toEqual([["die"], ["hang"]]);
    });

    test("the probes leave variables to start in their own order", () => {
      expect(run.evidenceOf("TestHonestStartsInOrder")).toMatchObject({ outcome: "passed", touches: [] });
    });

    test("only tests that start no program are known to use no more than they import", () => {
      const known = run.part.testFiles.filter(({ onlyImports }) => onlyImports).map(({ path }) => path);
      expect(known.sort()).toEqual(["apart/apart_test.go", "till/main_test.go"]);
    });

    test("what Go cannot give is not checked, and never zero", () => {
      expect(run.ask.test("TestHonestCalls")).toMatchObject({ assertions: null, checked: "not-checked" });
      expect(run.ask.test("TestHonestReadsAConstant")).toMatchObject({ checked: "excused", excuse: "read-export" });
      expect(run.ask.test("TestUnsureReadsAFlag").checked).toBe("not-checked");
      expect(run.evidenceOf("TestHonestSubtests > later_one")).toMatchObject({ outcome: "passed", touches: null });
      expect(run.report.notes.join()).toContain("Build constraints leave out stock/tagged_test.go");
    });

    test("measured, zero and not-run stay apart, and the lines are those of Go's own profile", async () => {
      expect(["Double", "build", "Half", "Idle"].map(run.ask.state)).toEqual([
        "measured",
        "measured",
        "zero",
        "not-run",
      ]);
      const profile = join(scratch(), "cover.out");
      const args = ["test", "-parallel=4", `-coverprofile=${profile}`, "-coverpkg=./stock", "./stock", "./till"];
      expect((await execute("go", args, { cwd: run.root })).status).toBe(0);
      const { report } = await reportOf(run.root, ["report", profile]);
      const linesIn = ({ files }) => files.find(({ path }) => path === "stock/stock.go").lines;
      expect(linesIn(run.report)).toEqual(linesIn(report));
    });
  });

  describe("on a run that goes wrong", () => {
    let run: Run;
    beforeAll(async () => {
      run = await runIn(scratch(BROKEN_GO_PROJECT));
    });

    test("a failure and a panic have their lines, and outrank what is missing", () => {
      expect([run.status, run.report.verdict]).toEqual([1, "FAIL"]);
      const at = { file: "stock/stock_test.go", line: 3 };
      expect(run.evidenceOf("TestFails")).toMatchObject({ outcome: "failed", error: { at } });
      expect(run.evidenceOf("TestPanics")?.error).toMatchObject({ at: { file: "stock/stock.go", line: 20 } });
      expect(run.evidenceOf("TestDies")).toMatchObject({ outcome: "failed", touches: null });
      expect(run.ask.entered("TestPanics")).toEqual(["Explode"]);
    });

    test("a crash keeps the results before it, and the rest have none", () => {
      const outcomes = ["TestBefore", "TestExits", "TestAfter", "TestAfterThePanic"].map(
        (name) => run.ask.test(name).outcome,
      );
      expect(outcomes).toEqual(["passed", "no-result", "no-result", "no-result"]);
      expect(run.ask.entered("TestBefore")).toEqual(["Half"]);
    });

    test("a crash and a package that does not compile are each named with the cause", () => {
      expect(run.part.faults.map(({ kind, file, message }) => [kind, file, message]).sort()).toEqual([
        ["test-file", "dies/dies_test.go", expect.stringContaining("ended during TestDies")],
        ["test-file", "exits/exits_test.go", expect.stringContaining("ended during TestExits")],
        ["test-file", "unbuilt/unbuilt_test.go", expect.stringContaining("3:34: undefined: Missing")],
      ]);
      expect(run.ask.state("Unused")).toBe("collection-failed");
    });

    test("what fails only while it is measured has the outcome of a plain run", () => {
      for (const name of ["TestWary", "TestClashes"]) {
        expect(run.evidenceOf(name)).toMatchObject({ outcome: "passed", disturbed: true, touches: null });
      }
      expect(run.ask.entered("TestCalm")).toEqual(["Triple"]);
    });
  });

  const CART = `func Count(n int) int {
	count := 0
	for count < n {
		count++
	}
	return count
}
func Label(name string) string { return name + "!" }`;
  const cart = (more: Record<string, string>) => ({
    "go.mod": goModule("shop"),
    "cart.go": goFile("cart", CART),
    ...more,
  });
  const COUNTS = "func TestCounts(t *testing.T) { if Count(2) != 2 { t.Fail() } }";

  test("mutants are killed, survive or run out of steps, and a test that notices none is flagged", async () => {
    const tests = `${COUNTS}\nfunc TestLabels(t *testing.T) { Label("a") }`;
    const builds = `func TestBuilds(t *testing.T) {
      if word(); exec.Command("go", "run", ".").Run() != nil { t.Fail() }
    }`;
    const project = cart({
      "cart_test.go": goFile("cart", tests),
      "ready.go": goFile("cart", "func Ready() bool { return true }"),
      "ready_test.go": goFile("cart", "func TestReady(t *testing.T) { if !Ready() { t.Skip() } }"),
      "tool/word.go": goFile("main", "func word() bool { return true }"),
      "tool/main.go": goFile("main", "func main() { if !word() { panic(1) } }"),
      "tool/main_test.go": goFile("main", builds),
    });
    const { report, ask } = await runIn(scratch(project), ["mutate"]);
    const inProgram = report.mutants?.filter(({ file }) => file === "tool/word.go").map(({ status }) => status);
    expect(new Set(inProgram)).toEqual(new Set(["killed"]));
    expect(report.notes.join()).toContain("A program that TestBuilds may start is not measured");
    const statusOf = (line, operator) =>
      report.mutants?.find((each) => each.file === "cart.go" && each.line === line && each.operator === operator)
        ?.status;
    expect([statusOf(5, "boundary"), statusOf(6, "remove-write"), statusOf(10, "literal")]).toEqual([
      "killed",
      "timeout",
      "survived",
    ]);
    const errors = report.mutants?.filter(({ status }) => status === "error").map(({ file }) => file);
    expect(new Set(errors)).toEqual(new Set(["ready.go"]));
    expect([ask.codes("TestLabels"), ask.codes("TestCounts")]).toEqual([["pseudo-tested"], []]);
  });

  test("`new` writes an owner file that Go runs", async () => {
    const root = scratch(cart({ "cart_test.go": goFile("cart", "func TestCount(t *testing.T) { Count(1) }") }));
    await proofline(["new", "cart.go", "Count"], { cwd: root });
    const path = "cart.go.Count_unit_test.go";
    writeTree(root, { [path]: readFileSync(join(root, path), "utf8").replace(/t\.Skip.*/, "Count(2)") });
    const { report } = await runIn(root);
    expect(report.functions[0]).toMatchObject({ name: "Count", owners: [path] });
    expect(report.tests).toContainEqual(expect.objectContaining({ file: path, outcome: "passed", entered: [0] }));
  });

  test("`check` sees a changed behaviour beside tests that cannot compile on the base", async () => {
    const labels = (want, more = "") =>
      goFile("cart", `func TestLabels(t *testing.T) { if Label("a") != "${want}" { t.Fail() } }\n${more}`);
    const root = repository(cart({ "cart_test.go": labels("a!") }));
    writeTree(root, {
      "cart.go": goFile("cart", `${CART.replace("!", "?")}\nfunc Reset() {}`),
      "cart_test.go": labels("a?", "func clean() { Reset(); os.Getpid() }\nfunc TestCleans(t *testing.T) { clean() }"),
      "reset_test.go": goFile("cart", "var reset = Reset\nfunc TestResets(t *testing.T) { reset() }"),
    });
    const { report } = await reportOf(root, ["check", "--base", "main", "--fix"]);
    expect(report.findings.map(({ code, test }) => [code, test])).toEqual([["behaviour-changed", "TestLabels"]]);
    const written = report.change?.written.map(({ name, atBase }) => `${name} ${atBase}`);
    expect(written).toEqual(["TestLabels red", "TestCleans cannot-load", "TestResets cannot-load"]);
  });

  test("`check` does not pass where a package with no tests no longer compiles", async () => {
    const command = (body) => ({ "tool/main.go": goFile("main", `func main() { ${body} }`) });
    const { root } = await runIn(repository(cart({ "cart_test.go": goFile("cart", COUNTS), ...command("") })));
    writeTree(root, command("gone()"));
    const { report } = await reportOf(root, ["check", "--base", "main", "--no-mutants"]);
    expect([report.verdict, report.tests]).toEqual(["INCONCLUSIVE", []]);
    expect(JSON.stringify(report.findings)).toContain("undefined: gone");
  });

  test("a shard's test passes though it needs an earlier one of another shard", async () => {
    const root = scratch(
      cart({
        "a_test.go": goFile("cart", "var counted int\nfunc TestFirst(t *testing.T) { counted = Count(1) }"),
        "b_test.go": goFile("cart", "func TestSecond(t *testing.T) { if counted != 1 { t.Fail() } }"),
      }),
    );
    const { report } = await runIn(root, ["run", "--shard", "2/2"]);
    expect(report.tests.map(({ name, outcome }) => [name, outcome])).toEqual([["TestSecond", "passed"]]);
  });
});
