// The reviewer's part. A builder cannot mend an answer that is no verdict, so that goes back to the reviewer.
import type { Run } from "../engine/run.ts";
import { readAnswer } from "../judge/answer.ts";
import type { Judged } from "./job.ts";

const TRIES = 2;

/** Of work that a person may accept, though our own gates kept it from the reviewer. */
export const UNREAD = "No reviewer has read this attempt.";

/** `judged` has passed our own gates. The reviewer sees no hidden test either, so its words can go to the builder. */
export async function review(run: Run, key: string, judged: Judged, context: object): Promise<Judged> {
  let lacked: string | undefined;
  for (let turn = 1; ; turn++) {
    const prompt = run.prompt("build/review", { ...context, lacked });
    const { text, failure } = await run.inWorkspace({ commit: judged.commit }, (workspace) =>
      run.askAgent(turn === 1 ? `${key}/review` : `${key}/review-${turn}`, { agent: "reviewer", prompt, workspace }),
    );
    const { verdict, reason } = readAnswer(text, undefined);
    if (!failure && verdict !== "INCONCLUSIVE") {
      const objections = verdict === "PASS" ? [] : ["The reviewer did not pass it."];
      return { ...judged, review: text, objections, isUnreviewed: false };
    }
    lacked = (failure ?? reason).replace(/\.$/, "");
    if (turn === TRIES)
      return { ...judged, review: text, objections: [`The reviewer gave no verdict: ${lacked}.`], isUnreviewed: true };
  }
}
