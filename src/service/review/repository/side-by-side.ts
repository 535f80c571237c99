import { messageOf } from "../../../model/errors.ts";
import type { Service } from "../../service.ts";

/** Background work, one piece at a time for each project, so that a slow remote holds up only its own. */
export interface SideBySide {
  /** Does nothing while the project's last piece is still under way. */
  start(projectId: string, work: () => Promise<void>): void;
  ended(): Promise<unknown>;
}

export function sideBySide({ log, metrics }: Service, task: string): SideBySide {
  const busy = new Map<string, Promise<unknown>>();
  function failed(error: unknown): void {
    metrics.taskFailures.inc({ task });
    log("error", "task-failure", { task, cause: messageOf(error) });
  }
  return {
    start(projectId, work) {
      if (busy.has(projectId)) return;
      const done = work().catch(failed);
      busy.set(
        projectId,
        done.finally(() => busy.delete(projectId)),
      );
    },
    ended: () => Promise.all(busy.values()),
  };
}
