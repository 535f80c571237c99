import type { Shard } from "../../model/primitives.ts";
import type { Forge } from "./forge.ts";
import { gitHubJob } from "./github.ts";
import { gitLabJob } from "./gitlab.ts";

/** What a CI system says of the job that is running. */
export interface CiJob {
  commit?: string;
  branch?: string;
  defaultBranch?: string;
  /** The job's name. Without it, re-running one job would replace the uploads of the others. */
  suite?: string;
  /** Where parallel jobs are named apart, the name that they share. It is the suite of a shard. */
  group?: string;
  shard?: Shard;
  attempt?: number;
  pullRequest?: { number: number; head?: string; base?: string };
  /** Throws a UsageError where the job has no token for it. */
  forge(): Forge;
}

/** `tested` is the commit that ran, where the evidence or the checkout shows it. */
export function ciJobOf(env: NodeJS.ProcessEnv, tested: string | undefined): CiJob | undefined {
  if (env.GITHUB_ACTIONS === "true") return gitHubJob(env, tested);
  return env.GITLAB_CI === "true" ? gitLabJob(env) : undefined;
}
