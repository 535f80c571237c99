// Compilers read patterns in a file's text, so each of these is a way to break a passing suite.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import { REPOSITORY, reportOf } from "../support/cli.ts";
import { linesUnlikePeers, plainOutcomes } from "../support/peer-coverage.ts";
import { enteredBy, outcomesOf, stateOf } from "../support/projects.ts";
import { scratch } from "../support/scratch.ts";

/** The kinds of line that docs/reference/collecting.md lists, which only one of the two counts. */
const ONLY_THEIRS = /^(import |export (default |class )|@\w+\(|constructor\(|\w+\(@|<\w+)|\(\) => \{$/;
const ONLY_OURS = /^<\w+|defineProps/;
const unexplained = (lines) =>
  lines.filter(
    ({ ours, theirs, text }) => !(ours === "none" ? ONLY_THEIRS.test(text) : theirs === "none" && ONLY_OURS.test(text)),
  );

test.each([
  ["nestjs", "jest", "WalletService.deposit", "WalletService.close"],
  ["angular", "jest", "CounterComponent.add", "CounterComponent.reset"],
  ["react", "jest", "Counter", undefined],
  ["vue", "vitest", "add", "reset"],
  ["svelte", "vitest", "Tally.add", "Tally.reset"],
] as const)(
  "%s has the outcomes of its plain run, and the lines of %s's own coverage",
  async (name, runner, busy, idle) => {
    const example = join(REPOSITORY, "examples/frameworks", name);
    const { devDependencies } = JSON.parse(readFileSync(join(example, "package.json"), "utf8"));
    const root = scratch({}, installed(...Object.entries(devDependencies).map((entry) => entry.join("@"))));
    cpSync(example, root, { recursive: true });
    const plain = await plainOutcomes(root, runner);

    const { report, stdout } = await reportOf(root, ["run"]);
    expect(outcomesOf(report), stdout).toEqual(plain);
    expect(report, stdout).toMatchObject({ verdict: "PASS", complete: true, findings: [], notes: [] });
    expect(report.tests.filter(({ assertions }) => !assertions)).toEqual([]);
    expect(enteredBy(report, Object.keys(plain)[0])).toContain(busy);
    if (idle) expect(stateOf(report, idle)).toMatch(/zero|not-run/);
    expect(unexplained(await linesUnlikePeers(root, runner, report))).toEqual([]);
  },
);
