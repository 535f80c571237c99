// One list of marks from several: a project's file, a browser, the two sides of a merge conflict. It runs in the browser too.
import { ANONYMOUS } from "./anonymous.ts";
import type { Judgment, Removal } from "./judgments.ts";
import { distinct, groupBy } from "./lists.ts";

/** One state of a mark. Its `at` names it; clocks differ, so `replaces` and not time says which came after which. */
export type Version = Judgment | Removal;

export interface Merged {
  judgments: Judgment[];
  removed: Removal[];
}

const MOST_REPLACED = 50;

export const isJudgment = (version: Version): version is Judgment => "subject" in version;

/** The id that a mark had before it was set beside a rival. */
export const rootOf = ({ id }: Version): string => id.replace(/-also-[0-9a-z]+$/, "");

export const versionKey = (version: Version): string => `${rootOf(version)} ${version.at}`;

/** 0.1.0 made the ids of anonymous functions from their position, so one id may be on two of them. */
function areOnTwoFunctions(...versions: Version[]): boolean {
  const texts = versions.filter(isJudgment).flatMap(({ subject }) => {
    return subject.kind === "function" && subject.name === ANONYMOUS ? [subject.fingerprint] : [];
  });
  return new Set(texts).size > 1;
}

/** For two versions of one mark. One with no `replaces` is from 0.1.0 or the service, and yields to any later one. */
export function supersedes(later: Version, earlier: Version): boolean {
  if (later.replaces?.includes(earlier.at)) return true;
  if (earlier.replaces || areOnTwoFunctions(later, earlier)) return false;
  return (later.replaces ?? [later.at]).some((at) => Date.parse(at) > Date.parse(earlier.at));
}

/** The `replaces` of a version whose writer saw these. */
export function historyOf(seen: readonly Version[]): string[] {
  return distinct([...seen.map(({ at }) => at), ...seen.flatMap(({ replaces = [] }) => replaces)]).slice(
    0,
    MOST_REPLACED,
  );
}

/** Where two readers changed one mark and neither saw the other's, both stay. Of two copies of a version, the first does. */
export function mergeJudgments(versions: readonly Version[]): Merged {
  const merged: Merged = { judgments: [], removed: [] };
  for (const [id, all] of groupBy(versions, rootOf)) {
    const standing = all
      .filter((each, at) => at === all.findIndex((other) => other.at === each.at))
      .filter((each) => !all.some((other) => other.at !== each.at && supersedes(other, each)))
      .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
    for (const [at, judgment] of standing.filter(isJudgment).entries()) {
      const rivalId = `${id.slice(0, 48)}-also-${Date.parse(judgment.at).toString(36).replace("-", "")}`;
      merged.judgments.push({ ...judgment, id: at === 0 ? id : rivalId });
    }
    for (const each of standing) {
      if (!isJudgment(each)) merged.removed.push({ ...each, id });
    }
  }
  return merged;
}
