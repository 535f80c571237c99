// What `check` and `verify` both start from: the two sides, and the lock and config that rule.
import { type Collected, type CollectRequest, collect } from "../../collect/collect.ts";
import { capLeft } from "../../collect/ending.ts";
import { CONFIG_FILE, type Config } from "../../model/config.ts";
import { UsageError } from "../../model/errors.ts";
import { evidenceOf } from "../../model/union.ts";
import { RUNNERS } from "../../runners/index.ts";
import type { Limits } from "../../system/watchdog.ts";
import type { Checkout } from "../checkout/clean-checkout.ts";
import { readHidden } from "../lock/hidden.ts";
import { globOf } from "../lock/lock.ts";
import { globMatcher } from "../lock/lock-file.ts";
import { checkLock, type LockCheck } from "./check-lock.ts";
import type { Commit } from "./commit-tree.ts";

export interface Request extends Limits {
  root: string;
  /** Globs whose changes a person has accepted. */
  accept: readonly string[];
  runner?: string;
  args: string[];
  diagnosticsFile: string;
  say(line: string): void;
  /** Says what else the change did that a reviewer should know. No verdict rests on it. */
  notesOn?(root: string, before: Commit, after: Commit): string[];
}

export interface Base {
  /** As it was given. */
  name: string;
  tip: Commit;
  /** The merge base, and its id. */
  fork: Commit;
  id: string;
}

export interface Job extends Request {
  head: Commit;
  base?: Base;
  config: Config;
  lock: LockCheck;
  notes: string[];
  isAccepted(path: string): boolean;
  /** By any lock that applies, the base's included. */
  isHidden(path: string): boolean;
  /** What is left of the cap, which is for all steps together. */
  limits(): Limits;
}

export interface Run extends Collected {
  /** What kept the tests from running. */
  missing: string[];
}

export function openJob(
  { root, accept, runner, args, diagnosticsFile, say, cap, stall, notesOn }: Request,
  head: Commit,
  base?: Base,
): Job {
  const matchers = accept.map((given) => globMatcher(globOf(root, given)));
  const isAccepted = (path: string): boolean => matchers.some((matches) => matches(path));
  const own = head.config();
  const config = base && !isAccepted(CONFIG_FILE) ? base.tip.config() : own;
  const isOwn = JSON.stringify(config) === JSON.stringify(own);
  const began = performance.now();
  const lock = checkLock(head, base);
  const hidden = readHidden(root, { skipsDamaged: true });
  return {
    ...{ root, accept, runner, args, diagnosticsFile, say, head, base, config, isAccepted },
    lock,
    isHidden: (path) => lock.protection(path) === "hidden" || hidden?.isHidden(path) === true,
    notes: [
      ...((base && notesOn?.(root, base.fork, head)) ?? []),
      ...(isOwn
        ? []
        : [`The config is that of ${base?.name}. A person can use the new one with --accept ${CONFIG_FILE}.`]),
    ],
    limits: () => ({ cap: capLeft(cap, began), stall }),
  };
}

export function collectRequest(job: Job, root: string): CollectRequest {
  const { config, runner, args, diagnosticsFile } = job;
  return { runners: RUNNERS, root, home: job.root, config, runner, args, diagnosticsFile, ...job.limits() };
}

export async function runIn({ root, failure }: Checkout, job: Job, more: Partial<CollectRequest> = {}): Promise<Run> {
  const nothing = { evidence: evidenceOf([]), stop: null, launches: [] };
  if (failure) return { ...nothing, stop: failure.stop, missing: [failure.message] };
  try {
    return { ...(await collect({ ...collectRequest(job, root), ...more })), missing: [] };
  } catch (error) {
    // A runner that the commit lacks is no mistake on the command line.
    if (!(error instanceof UsageError)) throw error;
    return { ...nothing, missing: [error.message.replaceAll(root, "the clean checkout")] };
  }
}
