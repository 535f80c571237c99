import { type Journal, keyWithin } from "./journal.ts";
import type { Person, Question, Reply } from "./person.ts";
import { RunStopped } from "./stopped.ts";

export interface Asking {
  journal: Journal;
  person?: Person;
  signal: AbortSignal;
}

/** Logs the question and the reply, and who gave that. */
export async function askPerson({ journal, person, signal }: Asking, key: string, question: Question): Promise<Reply> {
  signal.throwIfAborted();
  journal.record({ type: "question", key, ...question });
  let withdraw = (): void => {};
  const withdrawn = new Promise<undefined>((resolve) => {
    withdraw = () => resolve(undefined);
  });
  signal.addEventListener("abort", withdraw);
  let given: Reply | undefined;
  try {
    given = await Promise.race([withdrawn, person?.(question, signal, key)]);
  } finally {
    signal.removeEventListener("abort", withdraw);
  }
  signal.throwIfAborted();
  if (given && question.choices?.includes(given.answer) === false) given = undefined;
  const reply = given ?? (question.fallback === undefined ? undefined : { answer: question.fallback });
  if (!reply) throw new RunStopped(`it waits for a person: ${question.text}`);
  journal.record({ type: "reply", key, by: given ? "person" : "default", ...reply });
  return reply;
}

const NAMED = 10;

/** We see that files changed, but not who changed them. Only a person can say, and we undo nothing that may be theirs. */
export async function answerForOutside(asking: Asking, key: string, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  const more = paths.length > NAMED ? ` and ${paths.length - NAMED} more` : "";
  const fact = `files outside the workspace changed while the agent or its code ran: ${paths.slice(0, NAMED).join(", ")}${more}`;
  asking.journal.record({
    type: "decision",
    key: keyWithin(asking.journal, key),
    decision: "outside-change",
    reason: fact,
  });
  const text = `These ${fact}. Were these changes all yours?`;
  const question = { kind: "outside-change", text, choices: ["yes", "no"], fallback: "no", detail: paths };
  if (!asking.signal.aborted && (await askPerson(asking, keyWithin(asking.journal, key), question)).answer === "yes")
    return;
  const next = "If they are not your changes, restore them, and reinstall any package among them";
  throw new RunStopped(`${fact}. ${next}`, (asking.signal.reason as RunStopped | undefined)?.stop, "FAIL");
}
