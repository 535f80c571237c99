import { type Run, type RunOptions, withRun } from "../../src/agents/engine/run.ts";
import { Inbox } from "../../src/agents/ui/inbox.ts";
import { runOptions } from "./engine.ts";

export const GATE = {
  kind: "gate",
  text: "Approve the design?",
  choices: ["approve", "revise"],
  detail: {
    documents: [
      { title: "Design", markdown: "# Cart\n\nPrices are floats.\nTax comes last.\n" },
      { title: "Hidden tests", markdown: "expect(total).toBe(42)", onlyFor: "director" },
    ],
  },
};

/** A run with an inbox. Its agents answer with their prompt. */
export function withInbox<Result>(
  root: string,
  recipe: (run: Run, inbox: Inbox) => Promise<Result>,
  more: Partial<RunOptions> = {},
): Promise<Result> {
  const inbox = new Inbox();
  const agents = { director: { command: "cat" }, builder: { command: "cat" } };
  const options = { agents, person: inbox.ask, listeners: [inbox.hear], signal: inbox.signal, ...more };
  return withRun(runOptions(root, options), (run) => {
    inbox.open(run);
    return recipe(run, inbox);
  });
}

export async function openQuestion(inbox: Inbox): Promise<string> {
  while (!inbox.pending[0]) await new Promise<void>((resolve) => inbox.once("change", resolve));
  return inbox.pending[0].id;
}
