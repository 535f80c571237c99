// Produce, gate, feed the facts back, and stop after a bounded number of rounds.
import type { Gate, Turn } from "./events.ts";
import type { Run } from "./run.ts";
import type { Task } from "./task.ts";

export interface Round<Facts> {
  /** From 1. */
  number: number;
  turn: Turn;
  /** What the gate saw. A turn that failed is not gated. */
  facts?: Facts;
  passed: boolean;
}

export interface Loop<Facts> extends Omit<Task, "prompt"> {
  rounds: number;
  /** The agent remembers nothing, so each prompt says all. The workspace keeps its changes from round to round. */
  prompt(earlier: readonly Round<Facts>[]): string;
  /** `key` is this round's, for steps and tasks inside the gate, such as a review. */
  gate(turn: Turn, key: string): Promise<Gate<Facts>>;
  /** Ends the loop after a round that did not pass, where another would not help. */
  isFinal?(facts: Facts): boolean;
  /** Asks for another round after one that passed, where that could do better. */
  goesOn?(facts: Facts): boolean;
}

export interface Outcome<Facts> {
  passed: boolean;
  rounds: Round<Facts>[];
}

export async function loop<Facts>(run: Run, key: string, options: Loop<Facts>): Promise<Outcome<Facts>> {
  const { rounds: most, prompt, gate, isFinal, goesOn, ...task } = options;
  const rounds: Round<Facts>[] = [];
  for (let number = 1; number <= most; number++) {
    const roundKey = `${key}/${number}`;
    const turn = await run.askAgent(roundKey, { ...task, prompt: prompt(rounds) });
    const judged = turn.failure ? undefined : await run.gate(roundKey, task.workspace, () => gate(turn, roundKey));
    const passed = judged?.passed === true;
    rounds.push({ number, turn, facts: judged?.facts, passed });
    const isDone = judged !== undefined && (passed ? !goesOn?.(judged.facts) : isFinal?.(judged.facts) === true);
    const isLast = isDone || number === most;
    run.decide(roundKey, passed ? "accept" : isLast ? "give-up" : "retry", turn.failure);
    if (isLast) break;
  }
  return { passed: rounds.some(({ passed }) => passed), rounds };
}
