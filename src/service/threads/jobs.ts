import { mutantPlan, rerunFacts } from "../review/facts.ts";
import { checkResult, prepareShard } from "../review/pool/results.ts";
import { assetsOf } from "../review/watch/assets.ts";
import type { Settings } from "../settings.ts";
import { openBlobs } from "../store/blobs.ts";
import { createLoader, type Loader, preload } from "./loader.ts";
import { prepareFault, prepareUpload } from "./prepare.ts";
import { comparisonOf, listOf, whoRan } from "./queries.ts";
import { dashboardPage, evidenceFile, reportFile, summaryOf } from "./views.ts";
import type { Work } from "./work.ts";

/** Each takes and gives plain data, as that must cross between threads. */
const JOBS = {
  prepareUpload,
  prepareFault,
  preload,
  summaryOf,
  reportFile,
  evidenceFile,
  dashboardPage,
  listOf,
  whoRan,
  comparisonOf,
  checkResult,
  prepareShard,
  mutantPlan,
  rerunFacts,
  assetsOf,
};
export type Jobs = typeof JOBS;

/** Does each job in the thread that asks. */
export function inlineWork(settings: Settings): Work {
  const loader = createLoader(openBlobs(settings));
  return {
    run: async (_lane, name, input) => (JOBS[name] as (input: unknown, loader: Loader) => never)(input, loader),
    close: async () => {},
  };
}
