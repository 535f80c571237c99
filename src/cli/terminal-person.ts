// All that the page offers, as lines typed at the terminal.
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { documentsOf, type Question } from "../agents/engine/person.ts";
import type { Inbox } from "../agents/ui/inbox.ts";
import type { Pending } from "../agents/ui/view.ts";
import { UsageError } from "../model/errors.ts";
import { plain } from "../render/terminal-text.ts";

const HELP = `CHOICE [COMMENT]   answer the question, such as: revise Keep the old name
/read              show its documents, with line numbers
/note 12-14 TEXT   put a note on a line or on several; it goes with your answer
/notes             list those notes
/drop 1            remove one
/say TEXT          say something to the agent, in its next prompt
/stop              stop the run; the same command resumes it
To go on in a new line, end a line with \\`;

const whole = (line: string): string => plain(line.replaceAll("\t", "  "), Number.POSITIVE_INFINITY);

/** Numbered through all documents, so that a number is enough to name a passage. */
function linesOf(question: Question): { document: string; text: string; isFirst: boolean }[] {
  return documentsOf(question).flatMap(({ title, markdown }) =>
    markdown
      .trimEnd()
      .split(/\r?\n/)
      .map((text, at) => ({ document: title, text, isFirst: at === 0 })),
  );
}

function describe({ question, notes }: Pending): string {
  const titles = documentsOf(question).map(({ title }) => plain(title));
  return [
    ...question.text.split("\n").map(whole),
    ...(titles.length > 0 ? [`Type /read for: ${titles.join(", ")}. /help has more.`] : []),
    ...(question.kind === "permission"
      ? [`${plain(JSON.stringify(question.detail ?? {}), 2000)} (/read shows all)`]
      : []),
    ...(notes.length > 0 ? ["Your earlier notes go with the answer. Type /notes to see them."] : []),
  ].join("\n");
}

function read({ question }: Pending): string {
  const lines = linesOf(question).map(
    ({ document, text, isFirst }, at) =>
      `${isFirst ? `\n${plain(document)}\n` : ""}${String(at + 1).padStart(4)}  ${whole(text)}`,
  );
  if (lines.length > 0) return lines.join("\n");
  if (question.detail === undefined) return "The question has no document.";
  return JSON.stringify(question.detail, null, 2).split("\n").map(whole).join("\n");
}

function annotate(inbox: Inbox, { id, question }: Pending, typed: string): string {
  const [, from = "0", to = from, text = ""] = /^(\d+)(?:-(\d+))?\s+(.*)$/s.exec(typed) ?? [];
  const all = linesOf(question);
  const lines = all.slice(Number(from) - 1, Number(to));
  const document = lines[0]?.document;
  if (document === undefined || Number(from) < 1 || Number(to) > all.length || lines.at(-1)?.document !== document)
    throw new UsageError("Give lines of one document as /read numbers them, and then the note: /note 12-14 Too vague");
  inbox.annotate(id, { id: randomUUID(), text, on: { document, quote: lines.map((line) => line.text).join("\n") } });
  return "Noted. It goes with your answer.";
}

/** The start of a choice is enough only where it stands alone, or "a step is missing" would approve. */
function answer(inbox: Inbox, { id, question: { choices } }: Pending, typed: string): string | undefined {
  if (!choices) return void inbox.answer(id, typed);
  const lower = typed.toLowerCase();
  const named = choices.filter((choice) => `${lower.replace(/\s/g, " ")} `.startsWith(`${choice.toLowerCase()} `));
  const begun = choices.filter((choice) => choice.toLowerCase().startsWith(lower));
  const choice = named.sort((a, b) => b.length - a.length)[0] ?? (begun.length === 1 ? begun[0] : undefined);
  if (choice === undefined) return "That is none of the choices. /help has more.";
  return void inbox.answer(id, choice, typed.slice(choice.length));
}

/** Gives what to print. */
function obey(inbox: Inbox, typed: string): string | undefined {
  const [, command, rest = ""] = /^\/([a-z]+)(?:\s+(.*))?$/s.exec(typed) ?? [];
  if (command === "stop") return void inbox.stop();
  if (command === "say") {
    inbox.say(randomUUID(), rest);
    return "It goes into the next prompt.";
  }
  const [open] = inbox.pending;
  if (command === "help") return HELP;
  if (!open) return "No question is open. Type /say TEXT to tell the agent something, or /stop.";
  if (command === undefined) return answer(inbox, open, typed);
  if (command === "read") return read(open);
  if (command === "note") return annotate(inbox, open, rest);
  if (command === "notes") {
    const lines = open.notes.map(({ on, text }, at) => `${at + 1}. "${plain(on?.quote ?? "", 60)}": ${plain(text)}`);
    return lines.join("\n") || "There are no notes.";
  }
  if (command !== "drop") return HELP;
  const dropped = open.notes[Number(rest) - 1];
  if (!dropped) return "Give the number that /notes shows.";
  inbox.removeNote(dropped.id);
  return "Removed.";
}

/** Shows one question at a time, until the input ends or the returned function is called. */
export function attendAtTerminal(
  inbox: Inbox,
  input: NodeJS.ReadableStream,
  output: NodeJS.WritableStream,
): () => void {
  // The command may have read it to its end.
  if (!input.readable) return () => {};
  // Not as a terminal, so that Ctrl-C stays a signal.
  const lines = createInterface({ input, terminal: false });
  const leave = inbox.attend();
  let shown: string | undefined;
  let isObeying = false;
  function show(again = false): void {
    const [open] = inbox.pending;
    if (isObeying || (open?.id === shown && !again)) return;
    if (shown && !again) output.write("\nThat question is no longer open.\n");
    if (open && open.id !== shown) output.write(`${describe(open)}\n`);
    if (open) output.write(open.question.choices ? `[${plain(open.question.choices.join("/"))}] ` : "> ");
    shown = open?.id;
  }
  const onChange = (): void => show();
  inbox.on("change", onChange);
  output.write("Type /say TEXT to tell the agent something, or /help.\n");
  let begun = "";
  lines.on("line", (last) => {
    const line = begun + last;
    begun = line.endsWith("\\") ? `${line.slice(0, -1).trimEnd()}\n` : "";
    if (begun) return;
    isObeying = true;
    try {
      const said = line.trim() && obey(inbox, line.trim());
      if (said) output.write(`${said}\n`);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      output.write(`${plain(error.message)}\n`);
    }
    isObeying = false;
    show(true);
  });
  lines.once("close", () => {
    inbox.off("change", onChange);
    leave();
  });
  return () => lines.close();
}
