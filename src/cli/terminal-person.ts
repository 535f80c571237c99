import { createInterface } from "node:readline/promises";
import type { Person, Question, Reply } from "../agents/engine/person.ts";
import { plain } from "../render/terminal-text.ts";

/** Asks one question at a time. Once the input has ended, nobody is there. */
export function terminalPerson(input: NodeJS.ReadableStream, output: NodeJS.WritableStream): Person {
  async function ask({ text, choices }: Question, signal: AbortSignal): Promise<Reply | undefined> {
    if (signal.aborted || !input.readable) return undefined;
    // Not as a terminal, so that Ctrl-C stays a signal.
    const lines = createInterface({ input, terminal: false, signal });
    const prompt = `${choices ? `[${choices.join("/")}]` : ">"} `;
    output.write(`${plain(text, 2000)}\n${prompt}`);
    try {
      for await (const line of lines) {
        const typed = line.trim();
        const answer = choices ? choices.find((choice) => choice.startsWith(typed.toLowerCase())) : typed;
        if (typed && answer) return { answer };
        output.write(prompt);
      }
      return undefined;
    } finally {
      lines.close();
    }
  }
  let last: Promise<Reply | undefined> = Promise.resolve(undefined);
  return (question, signal) => {
    last = last.then(() => ask(question, signal));
    return last;
  };
}
