// The four answers where the tests ran on the new code alone. Only the first can be given.
import { QUESTIONS } from "../analyse/answers.ts";
import type { Answer } from "../model/change.ts";
import type { Analysis } from "../model/report.ts";
import { counted, figure } from "./numbers.ts";

type Reply = Pick<Answer, "mark" | "answer">;

const notChecked = (why: string): Reply => ({ mark: "unknown", answer: `Not checked. ${why}` });

function passes({ report: { totals, complete, verdict }, facts }: Analysis): Reply {
  const { passed, failed } = totals.tests;
  if (failed > 0)
    return { mark: "bad", answer: `No. ${figure(failed)} of ${counted(passed + failed, "test")} failed.` };
  if (facts.faults.some(({ kind }) => kind === "error"))
    return { mark: "bad", answer: "No. There was an error outside the tests." };
  if (passed === 0) return notChecked("No test is known to have run.");
  return complete && verdict !== "INCONCLUSIVE"
    ? { mark: "good", answer: `Yes. ${counted(passed, "test")} passed.` }
    : { mark: "unknown", answer: `Not known. ${counted(passed, "test")} passed, and some results are missing.` };
}

export function uncrossedAnswers(analysis: Analysis): Answer[] {
  const replies: Record<Answer["id"], Reply> = {
    passes: passes(analysis),
    "needs-change": notChecked("No test was run on the base's code."),
    behaviour: notChecked("The base's tests were not run on the new code."),
    noticed: notChecked("The changed lines were not singled out for mutation."),
  };
  return QUESTIONS.map(({ id, question }) => ({ id, question, ...replies[id] }));
}
