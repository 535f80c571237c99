import { expect, test } from "vitest";
import type { AgentEvent } from "../../../../../src/agents/engine/events.ts";
import { notesFor } from "../../../../../src/agents/engine/notes.ts";
import { GATE, openQuestion, withInbox } from "../../../../support/attended.ts";
import { scratch } from "../../../../support/scratch.ts";

const said = { type: "note", id: "n", text: "Be brief" };
const prompt = { type: "prompt", key: "a", agent: "builder", notes: ["n"] };
const answer = { type: "answer", key: "a" };
const gets = (key: string, ...events: object[]) => notesFor([said, ...events] as AgentEvent[], key, "builder").length;

test("a note goes to one task, and to another only if that one failed or was cut short", () => {
  expect(gets("b", prompt)).toBe(0);
  expect(gets("b", prompt, answer, { type: "resume" })).toBe(0);
  expect(gets("a", prompt, answer, { type: "resume" })).toBe(1);
  expect(gets("b", prompt, { ...answer, failure: "it crashed" })).toBe(1);
  expect(gets("b", prompt, { type: "resume" })).toBe(1);
});

test("notes are in the next prompt only, and one on a document for the director never reaches the builder", async () => {
  const heard = await withInbox(scratch({ "a.txt": "" }), async (run, inbox) => {
    inbox.attend();
    const asked = run.askPerson("gate", GATE);
    const id = await openQuestion(inbox);
    inbox.annotate(id, { id: "1", text: "Use cents", on: { document: "Design", quote: "```\nfloats" } });
    inbox.annotate(id, { id: "2", text: "Why 42?", on: { document: "Hidden tests", quote: "toBe(42)" } });
    inbox.answer(id, "approve");
    await asked;
    inbox.say("3", "Be brief,\nplease");
    return run.inWorkspace({}, async (workspace) => {
      const texts = [];
      for (const [at, agent] of ["builder", "builder", "director"].entries())
        texts.push((await run.askAgent(`${at}`, { agent, workspace, prompt: "Work" })).text);
      return texts;
    });
  });
  expect(heard[0]).toContain(
    '"Design":\n````quoted\n```\nfloats\n````\nThe person says: Use cents\n\nThe person says: Be brief,\nplease',
  );
  expect(heard[0]).not.toContain("42");
  expect(heard[1]).toBe("Work");
  expect(heard[2]).toContain("Why 42?");
  expect(heard[2]).not.toContain("cents");
});
