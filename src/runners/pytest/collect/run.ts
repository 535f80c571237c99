import { setImmediate } from "node:timers/promises";
import { UsageError } from "../../../model/errors.ts";
import { listFiles } from "../../../source/find.ts";
import { isTestFile } from "../../../source/kinds.ts";
import { python } from "../../../source/languages/python.ts";
import { loadParser } from "../../../source/tree-sitter.ts";
import type { SuiteJob, SuiteResult } from "../../runner.ts";
import { findEnvironment } from "../environment.ts";
import { HOME_VARIABLE, layoutOf, XDIST_VARIABLE } from "../launch.ts";
import { factsOf } from "./facts.ts";
import type { Journal } from "./journal.ts";
import { Project } from "./project.ts";
import { rerunFailures } from "./rerun.ts";
import { runSession, type Session } from "./session.ts";

const likelyTestFiles = ({ files, config }: SuiteJob): string[] =>
  files.filter((path) => isTestFile(path, config.conventions) && !path.endsWith("conftest.py"));

/** Only pytest knows which files hold tests. So the likely ones are dealt to the shards, and then all the others. */
function selected(job: SuiteJob, all: string[]): string[] {
  const likely = new Set(likelyTestFiles(job));
  return [...job.select([...likely]), ...job.select(all.filter((path) => !likely.has(path)))];
}

function tellProgress(job: SuiteJob, { files, counts }: Journal): void {
  const running = [...files.values()].filter(({ tests }) => tests.size > 0);
  const ended = running.filter(({ tests }) => [...tests.values()].every(({ end }) => end));
  // Until pytest has listed its tests, a count of none would read as a result.
  if (running.length > 0) job.progress({ ended: ended.length, all: running.length }, counts);
}

/** Reading takes time that this process would otherwise spend waiting. */
async function readAhead(project: Project, job: SuiteJob, only: string[] | undefined): Promise<void> {
  const own = new Set(job.files);
  const wanted = new Set(only ?? own);
  for (const path of job.sources.filter((each) => own.has(each))) {
    project.source(path);
    await setImmediate();
  }
  for (const path of project.layout.test_code.filter((each) => wanted.has(each))) {
    const code = project.testCode(path);
    for (const definition of code?.definitions ?? []) {
      code?.usesOf(definition);
      code?.copiesIn(definition);
    }
    await setImmediate();
  }
}

export async function runPytest(job: SuiteJob): Promise<SuiteResult> {
  const found = await findEnvironment(job);
  if ("install" in found) throw new UsageError(`pytest cannot be run. ${found.install}`);
  const env = { ...found.env, [HOME_VARIABLE]: job.home === job.root ? undefined : job.home };
  const all = listFiles(job.root);
  const layout = layoutOf(job, { all, sources: job.sources, elsewhere: job.elsewhere }, job.config.conventions);
  const only = job.isPartial ? selected(job, all) : undefined;
  const session: Session = {
    job,
    layout,
    env,
    mode: "measured",
    only,
    onProgress: (journal) => tellProgress(job, journal),
  };
  const running = runSession(session, all);
  const project = new Project(layout, await loadParser(python));
  try {
    await readAhead(project, job, only);
    const { journal, faults, stop } = await running;
    journal.passFailuresDown(job.select(likelyTestFiles(job)));
    const again = stop || job.expectsFailures ? { notes: [], stop } : await rerunFailures(session, journal, all);
    const facts = factsOf({ job, project, journal, all, wasStopped: stop !== null });
    return {
      facts: { ...facts, faults: [...facts.faults, ...faults], notes: [...facts.notes, ...again.notes] },
      stop: again.stop,
      env: { ...env, ...(journal.workers.size > 1 && { [XDIST_VARIABLE]: "1" }) },
    };
  } finally {
    await running;
    project.close();
  }
}
