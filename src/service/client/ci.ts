import type { CiJob } from "./forge.ts";
import { gitHubJob } from "./github.ts";
import { gitLabJob } from "./gitlab.ts";

/** `tested` is the commit that ran, where the evidence or the checkout shows it. */
export function ciJobOf(env: NodeJS.ProcessEnv, tested: string | undefined): CiJob | undefined {
  if (env.GITHUB_ACTIONS === "true") return gitHubJob(env, tested);
  return env.GITLAB_CI === "true" ? gitLabJob(env) : undefined;
}
