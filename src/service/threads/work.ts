import type { Jobs } from "./jobs.ts";

export type JobName = keyof Jobs;
export type JobInput<Name extends JobName> = Parameters<Jobs[Name]>[0];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<Jobs[Name]>>;

/** Work in one lane never waits for work in another. */
export type Lane = "light" | "reading" | "analysing";

/** Unpacked bytes up to which a job is done in tens of milliseconds. */
export const LIGHT_BYTES = 256 * 1024;

/** Does what takes CPU time, away from the thread that answers requests. */
export interface Work {
  run<Name extends JobName>(lane: Lane, name: Name, input: JobInput<Name>): Promise<JobOutput<Name>>;
  close(): Promise<void>;
}
