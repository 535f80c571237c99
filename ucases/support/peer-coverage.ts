// A project's tests under the runner alone, to hold Proofline's run against.
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import libCoverage from "istanbul-lib-coverage";
import { execute } from "./cli.ts";

const FLAGS = {
  jest: { plain: ["--json"], coverage: ["--coverage", "--coverageReporters=json"] },
  vitest: {
    plain: ["run", "--reporter=json"],
    coverage: ["run", "--coverage.enabled", "--coverage.provider=istanbul", "--coverage.reporter=json"],
  },
};
const run = (root: string, runner: string, args: string[]) =>
  execute(process.execPath, [join(root, "../node_modules/.bin", runner), ...args], { cwd: root });

/** Each test's outcome, by name. */
export async function plainOutcomes(root: string, runner: keyof typeof FLAGS) {
  const { stdout, stderr } = await run(root, runner, [...FLAGS[runner].plain, "--outputFile=plain.json"]);
  const { testResults } = JSON.parse(readFileSync(join(root, "plain.json"), "utf8"));
  const tests = testResults.flatMap((file) => file.assertionResults);
  if (tests.length === 0) throw new Error(`The plain run ran no test:\n${stdout}${stderr}`);
  return Object.fromEntries(
    tests.map(({ ancestorTitles, title, status }) => [[...ancestorTitles, title].filter(Boolean).join(" > "), status]),
  );
}

/** Where the report and istanbul judge a line differently, or only one of them counts it. */
export async function linesUnlikePeers(root: string, runner: keyof typeof FLAGS, report) {
  await run(root, runner, FLAGS[runner].coverage);
  const file = join(root, "coverage/coverage-final.json");
  const theirs = libCoverage.createCoverageMap(JSON.parse(readFileSync(file, "utf8")));
  return theirs.files().flatMap((measured) => {
    const path = relative(root, measured);
    if (!path.startsWith("src/")) return [];
    const text = readFileSync(measured, "utf8").split("\n");
    const hits = theirs.fileCoverageFor(measured).getLineCoverage();
    const { covered = [], missed = [] } = report.files.find((each) => each.path === path)?.lines ?? {};
    return [...new Set([...Object.keys(hits).map(Number), ...covered, ...missed])].flatMap((line) => {
      const ours = covered.includes(line) ? "covered" : missed.includes(line) ? "missed" : "none";
      const their = hits[line] === undefined ? "none" : hits[line] > 0 ? "covered" : "missed";
      return ours === their ? [] : { ours, theirs: their, text: text[line - 1].trim() };
    });
  });
}
