import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../model/errors.ts";
import { settleCommits } from "./coverage/reports.ts";
import { REVIEW_TASKS } from "./review/tasks.ts";
import type { Service } from "./service.ts";
import { applyRetention } from "./store/retention.ts";

/** Runs at the start, then again `everySeconds` after each run ends, on every instance. */
export interface Task {
  name: string;
  everySeconds: number;
  /** Returns soon after `service.stopping` is aborted. */
  run(service: Service): Promise<unknown>;
}

async function retain(service: Service): Promise<void> {
  const deleted = await applyRetention(service, service.settings.retentionDays, Date.now(), service.stopping.signal);
  if (Object.values(deleted).some(Boolean)) service.log("info", "retention", deleted);
}

const TASKS: Task[] = [
  { name: "settle", everySeconds: 5, run: settleCommits },
  { name: "retention", everySeconds: 3600, run: retain },
  ...REVIEW_TASKS,
];

async function repeat(service: Service, { name, everySeconds, run }: Task): Promise<void> {
  const { signal } = service.stopping;
  while (!signal.aborted) {
    await run(service).catch((error: unknown) => {
      service.metrics.count("proofline_task_failures_total", `task="${name}"`);
      service.log("error", "task-failure", { task: name, cause: messageOf(error) });
    });
    await sleep(everySeconds * 1000, undefined, { signal }).catch(() => {});
  }
}

/** Resolves once shutdown has begun and each task has ended. */
export async function runTasks(service: Service): Promise<void> {
  await Promise.all(TASKS.map((task) => repeat(service, task)));
}
