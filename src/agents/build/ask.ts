// Where the run turns to a person.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { atomicWrite } from "../../system/atomic-write.ts";
import type { Document, Question, Reply } from "../engine/person.ts";
import { fence } from "../engine/prompts.ts";
import type { Run } from "../engine/run.ts";
import type { Job, Plan } from "./job.ts";

export const codeBlock = (text: string, language = ""): string => fence(text, language);

export const diffBlock = (diff: string): string => (diff ? codeBlock(diff, "diff") : "No file was changed.");

const questionFile = ({ out }: Run): string => join(out, "agent/question.md");

export const removeQuestion = (run: Run): void => rmSync(questionFile(run), { force: true });

/** The documents also go to a file, for a person who has no page open. */
export async function ask(
  { run, say }: Job,
  key: string,
  question: Omit<Question, "detail">,
  documents: Document[],
): Promise<Reply> {
  if (!run.events.some((event) => event.type === "reply" && event.key === key)) {
    const file = questionFile(run);
    const parts = documents.map(({ title, markdown }) => `# ${title}\n\n${markdown}\n`);
    atomicWrite(file, [`${question.text}\n`, ...parts].join("\n"));
    say(`${key}: what to read is in ${file}`);
  }
  const reply = await run.askPerson(key, { ...question, detail: { documents }, passesOnNotes: true });
  removeQuestion(run);
  return reply;
}

export async function askAtGate(
  job: Job,
  gate: string,
  turn: number,
  text: string,
  documents: () => Document[],
): Promise<Reply> {
  const { run, progress } = job;
  const key = `gate-${gate}/${turn}`;
  const { by, ...reply } = await run.step<Reply & { by: "person" | "unattended" }>(key, async () => {
    const isAnswered = run.events.some((event) => event.type === "reply" && event.key === key);
    if (job.unattended && !isAnswered) return { answer: "approve", by: "unattended" };
    const question = { kind: "gate", text: `Gate ${gate}: ${text}`, choices: ["approve", "revise"] };
    return { ...(await ask(job, key, question, documents())), by: "person" };
  });
  run.decide(key, reply.answer, by === "person" ? undefined : "--unattended passed it, and no person looked");
  // Without their passages, which may be hidden tests.
  const onPassages = (reply.notes ?? []).map(({ on, text }) => (on ? `On ${on.document}: ${text}` : text));
  const notes = [...(reply.note ? [reply.note] : []), ...onPassages];
  progress.gates.push({ gate, answer: reply.answer, by, ...(notes.length > 0 && { notes }) });
  return reply;
}

/** Shorter text, such as `});`, is in any test. */
const TELLING = 12;

/** A person sees the hidden tests and may quote them. Such lines of a note must not reach a builder. */
export function withoutTests(note: string, { files, tests, design }: Omit<Plan, "commit">, page: string): string {
  const texts = Object.values(files);
  const isSecret = (text: string): boolean => !page.includes(text) && !design.includes(text);
  const secrets = [...texts.flatMap((text) => text.split("\n")), ...tests.map(({ name }) => name)]
    .map((line) => line.trim().replace(/;$/, ""))
    .filter((line) => line.length >= TELLING && isSecret(line));
  function quotes(line: string): boolean {
    const passage = /^\s*>(.*)/.exec(line)?.[1]?.trim();
    if (passage && isSecret(passage) && texts.some((text) => text.includes(passage))) return true;
    return secrets.some((secret) => line.includes(secret));
  }
  return note
    .split("\n")
    .map((line) => (quotes(line) ? "(A line that quotes a hidden test is left out.)" : line))
    .join("\n");
}

/** The engine gives a note on a passage to one prompt. Here each later task needs it too, as its agent is a new one. */
export function notesOf({ note, notes = [] }: Reply, agent: string): string[] {
  const onPassages = notes
    .filter(({ onlyFor = agent }) => onlyFor === agent)
    .map(
      ({ on, text }) =>
        `${(on?.around ? `${on.around}\nIn it: ${on.quote}` : on?.quote)?.replace(/^/gm, "> ") ?? ""}\n${text}`,
    );
  return [note ?? "", ...onPassages].map((text) => text.trim()).filter(Boolean);
}

export function keepNotes(job: Job, plan: Plan, reply: Reply): void {
  job.notes.push(...notesOf(reply, "builder").map((note) => withoutTests(note, plan, job.page)));
}
