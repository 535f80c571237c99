import type { Service, Task } from "../service.ts";
import { advanceCandidates } from "./advance.ts";
import { pollUntil } from "./events.ts";
import { keepIngesting } from "./ingest/ingest.ts";
import { forgetOldJobs, keepPoolMoving } from "./pool/upkeep.ts";
import { keepPolling } from "./watch/poll.ts";
import { publishWatched } from "./watch/publish.ts";

/** Until shutdown: whenever a job ends or something new comes in. */
function onProgress(pass: (service: Service) => Promise<void>): Task["run"] {
  return (service) => pollUntil(service, "progress", { pause: 2000 }, () => pass(service));
}

/** While the service was down, no worker could renew its lease. They get the time of one to do so. */
async function upkeep(service: Service): Promise<void> {
  if (process.uptime() > service.settings.leaseSeconds) await keepPoolMoving(service);
}

export const REVIEW_TASKS: Task[] = [
  { name: "rerun", everySeconds: 2, run: onProgress(advanceCandidates) },
  { name: "ingest", everySeconds: 2, run: keepIngesting },
  { name: "poll", everySeconds: 2, run: keepPolling },
  { name: "publish", everySeconds: 2, run: onProgress(publishWatched) },
  { name: "leases", everySeconds: 2, run: upkeep },
  { name: "old-jobs", everySeconds: 3600, run: forgetOldJobs },
];
