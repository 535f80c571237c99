// What the service and a worker say to each other.

import { z } from "zod";
import { candidateTaskSchema } from "../../../model/candidate.ts";
import { shardSchema } from "../../../model/primitives.ts";
import { idField, shaField, textField } from "../../http/fields.ts";

/** The suite name of the pool's own runs of a commit. */
export const POOL_SUITE = "pool";

export const taskSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("suite"), shard: shardSchema.nullable() }),
  candidateTaskSchema,
]);
export type Task = z.infer<typeof taskSchema>;

export const claimSchema = z.object({
  id: idField.describe("Chosen by the worker, and the same for all its slots."),
  name: textField(100),
  slots: z.int().min(1).max(256),
  wait: z.int().min(0).max(30).default(0).describe("Seconds to wait for a job."),
});
export type Claim = z.infer<typeof claimSchema>;

export const assignmentSchema = z.object({
  id: idField,
  /** Sent back with everything about this job. It is void once the job has gone to another. */
  lease: z.string(),
  leaseSeconds: z.number(),
  project: z.object({ id: idField, name: z.string() }),
  sha: shaField,
  folder: z.string(),
  capSeconds: z.number(),
  task: taskSchema,
});
export type Assignment = z.infer<typeof assignmentSchema>;

/** Characters of log in one heartbeat, and in one job. */
export const MOST_LOG_AT_ONCE = 100_000;
export const MOST_LOG = 1_000_000;
