// The process of one step of a job: inside the sandbox, and with none of the worker's environment.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../../../model/errors.ts";
import { JOB_FILES } from "../step.ts";
import type { Order } from "./order.ts";
import { cacheVariables } from "./other-languages.ts";

const {
  PROOFLINE_STEP: step,
  PROOFLINE_JOB_DIR: job,
  PROOFLINE_CACHE_DIR: cache,
  PROOFLINE_STORE_DIR: store,
} = process.env;
if (!job || !cache || !store) throw new Error("The sandbox must pass the PROOFLINE_ variables on to the job.");
Object.assign(process.env, cacheVariables(cache));

// The input closes when the worker dies. On exit, the watchdog ends all that was started from here.
process.stdin.once("data", () => process.stdin.once("end", () => process.exit(1)));

try {
  const order = JSON.parse(readFileSync(join(job, JOB_FILES.order), "utf8")) as Order;
  if (step === "install") await (await import("./install.ts")).install(order, store, cache);
  else writeFileSync(join(job, JOB_FILES.evidence), await (await import("./run-task.ts")).runTask(order, cache));
} catch (error) {
  writeFileSync(join(job, JOB_FILES.fault), messageOf(error));
  process.exitCode = 1;
}
// On Deno, the open input would keep this process alive.
process.stdout.write("\n", () => process.exit());
