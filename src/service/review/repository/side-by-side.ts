import { noteTaskFailure, type Service } from "../../service.ts";

/** Background work, one piece at a time for each project, so that a slow remote holds up only its own. */
export interface SideBySide {
  /** Does nothing while the project's last piece is still under way. */
  start(projectId: string, work: () => Promise<void>): void;
  ended(): Promise<unknown>;
}

export function sideBySide(service: Service, task: string): SideBySide {
  const busy = new Map<string, Promise<unknown>>();
  return {
    start(projectId, work) {
      if (busy.has(projectId)) return;
      const done = work()
        .catch((error: unknown) => noteTaskFailure(service, task, error))
        .finally(() => busy.delete(projectId));
      busy.set(projectId, done);
    },
    ended: () => Promise.all(busy.values()),
  };
}
