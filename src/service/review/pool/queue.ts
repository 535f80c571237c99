import type { JobRow } from "../../store/review-tables.ts";

export type Offer = Pick<JobRow, "id" | "projectId" | "publicAt">;

/** Decides which job a worker gets next. The `jobs` table is the record of what became of it. */
export interface Queue {
  /** Offering a job again does no harm. */
  offer(job: Offer): Promise<void>;
  /** Hands ids from a project's pool, or the public one, to `claim` until it takes one. */
  take<Taken>(pool: string | null, claim: (id: string) => Promise<Taken | undefined>): Promise<Taken | undefined>;
}
