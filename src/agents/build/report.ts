import type { BuildReport, BuiltRequirement } from "../../model/build-report.ts";
import { listSome } from "../../model/phrases.ts";
import type { RunStopped } from "../engine/stopped.ts";
import { type Progress, UNREAD } from "./job.ts";
import type { Requirement } from "./requirements.ts";

const WORST_FIRST = ["failed", "no-result", "fake", "not-built", "passed"] as const;

function tieToTests({ id, text }: Requirement, { plan, steps }: Progress): BuiltRequirement {
  const step = (plan?.steps.findIndex(({ requirements }) => requirements.includes(id)) ?? -1) + 1;
  const ran = steps.findLastIndex(({ judged }) => judged?.results);
  const results = step <= ran + 1 ? steps[ran]?.judged?.results : undefined;
  const tests = (plan?.tests ?? []).flatMap(({ requirement, file, name, line }, at) =>
    requirement === id ? { file, name, line, result: results?.[at] ?? ("not-built" as const) } : [],
  );
  const worst = WORST_FIRST.find((word) => tests.some(({ result }) => result === word));
  return {
    id,
    text,
    step: step || undefined,
    isKept: plan?.kept?.includes(id) || undefined,
    result: worst ?? (plan ? "no-test" : "not-built"),
    tests,
  };
}

/** `stopped` is why the run did not reach its end. */
export function reportOn(
  asked: readonly Requirement[],
  progress: Progress,
  stopped?: Pick<RunStopped, "message" | "verdict">,
  warnings: string[] = [],
): BuildReport {
  const { base, branch, plan, gates, answers, failure } = progress;
  const requirements = asked.map((each) => tieToTests(each, progress));
  const steps = (plan?.steps ?? []).map(({ title, requirements }, at): BuildReport["steps"][number] => {
    const { outcome = "not-built", repairs = 0, revisions = 0, judged } = progress.steps[at] ?? {};
    const parent = progress.steps[at - 1]?.judged?.commit ?? plan?.commit;
    const isUnchanged = (outcome !== "failed" && judged !== undefined && judged.commit === parent) || undefined;
    const commit = outcome === "failed" || isUnchanged ? undefined : judged?.commit;
    const waiting = judged ? (judged.isUnreviewed ? "no-result" : "failed") : "not-built";
    const unread = outcome === "accepted" && judged?.review === undefined ? [UNREAD] : [];
    const objections = [...(judged?.objections ?? []), ...unread];
    return {
      title,
      requirements,
      outcome: outcome === "failed" && !failure ? waiting : outcome,
      repairs,
      revisions,
      commit,
      isUnchanged,
      objections,
    };
  });
  function saying(result: BuiltRequirement["result"], words: string): string[] {
    const ids = requirements.filter((each) => each.result === result).map(({ id }) => id);
    return ids.length > 0 ? [`${words} ${listSome(ids, ids.length)}.`] : [];
  }
  const reasons = [
    ...(failure ? [failure] : []),
    ...(stopped ? [`Stopped: ${stopped.message}`] : []),
    ...saying("no-test", "There is no acceptance test for"),
    ...saying("fake", "An acceptance test proves nothing for"),
  ];
  const isProven = !stopped && requirements.every(({ result }) => result === "passed");
  const verdict = failure ? "FAIL" : (stopped?.verdict ?? (isProven ? "PASS" : "INCONCLUSIVE"));
  return { formatVersion: 1, verdict, reasons, warnings, base, branch, requirements, steps, gates, answers };
}
