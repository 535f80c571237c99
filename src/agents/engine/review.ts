// A new reviewer's verdict on some work. Its author cannot mend an answer that is no verdict, so that goes back to the reviewer.
import { readAnswer } from "../judge/answer.ts";
import type { Run } from "./run.ts";
import type { WorkspaceOptions } from "./workspace/workspace.ts";

export interface ReviewTask {
  /** It is also given `lacked`: why the last answer could not be used. */
  template: string;
  context: object;
  /** What the reviewer's folder holds. */
  sees: WorkspaceOptions;
}

export interface Reviewed {
  passed: boolean;
  text: string;
  /** Says why there is no verdict, where there is none. */
  noVerdict?: string;
}

const TRIES = 2;

export async function askReviewer(run: Run, key: string, { template, context, sees }: ReviewTask): Promise<Reviewed> {
  let lacked: string | undefined;
  for (let turn = 1; ; turn++) {
    const prompt = run.prompt(template, { ...context, lacked });
    const { text, failure } = await run.inWorkspace(sees, (workspace) =>
      run.askAgent(turn === 1 ? `${key}/review` : `${key}/review-${turn}`, { agent: "reviewer", prompt, workspace }),
    );
    const { verdict, reason } = readAnswer(text, undefined);
    if (!failure && verdict !== "INCONCLUSIVE") return { passed: verdict === "PASS", text };
    lacked = (failure ?? reason).replace(/\.$/, "");
    if (turn === TRIES) return { passed: false, text, noVerdict: `The reviewer gave no verdict: ${lacked}.` };
  }
}
