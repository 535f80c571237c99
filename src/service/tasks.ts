import { setTimeout as sleep } from "node:timers/promises";
import { COVERAGE_TASKS } from "./coverage/index.ts";
import { REVIEW_TASKS } from "./review/index.ts";
import { noteTaskFailure, type Service, type Task } from "./service.ts";
import { keepGathering } from "./store/chunks/gather.ts";
import { applyRetention } from "./store/retention.ts";

async function retain(service: Service): Promise<void> {
  const deleted = await applyRetention(service, service.settings.retentionDays, Date.now(), service.stopping.signal);
  if (Object.values(deleted).some(Boolean)) service.log("info", "retention", deleted);
}

const TASKS: Task[] = [
  ...COVERAGE_TASKS,
  { name: "retention", everySeconds: 3600, run: retain },
  { name: "gather", everySeconds: 60, run: (service) => keepGathering(service, service.stopping.signal) },
  ...REVIEW_TASKS,
];

async function repeat(service: Service, { name, everySeconds, run }: Task): Promise<void> {
  const { signal } = service.stopping;
  while (!signal.aborted) {
    await run(service).catch((error: unknown) => noteTaskFailure(service, name, error));
    await sleep(everySeconds * 1000, undefined, { signal }).catch(() => {});
  }
}

/** Resolves once shutdown has begun and each task has ended. */
export async function runTasks(service: Service): Promise<void> {
  await Promise.all(TASKS.map((task) => repeat(service, task)));
}
