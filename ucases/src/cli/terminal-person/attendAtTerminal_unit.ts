import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import type { Question } from "../../../../src/agents/engine/person.ts";
import { attendAtTerminal } from "../../../../src/cli/terminal-person.ts";
import { GATE, openQuestion, withInbox } from "../../../support/attended.ts";
import { eventsIn } from "../../../support/engine.ts";
import { scratch } from "../../../support/scratch.ts";

const permission = { kind: "permission", text: "May it?", choices: ["allow", "reject"], fallback: "reject" };

/** The input ends after these lines. */
function typing(question: Question, lines: string[], root = scratch()) {
  return withInbox(root, async (run, inbox) => {
    const input = new PassThrough();
    const output = new PassThrough();
    attendAtTerminal(inbox, input, output);
    const asked = run.askPerson("a", question);
    await openQuestion(inbox);
    input.end(lines.map((line) => `${line}\n`).join(""));
    return { reply: await asked, printed: String(output.read()) };
  });
}

test("it asks until a choice is typed: a bare Enter chooses nothing, nor does a sentence that starts like a choice", async () => {
  const { reply, printed } = await typing({ ...permission, fallback: "allow" }, ["", "a step is missing", "R"]);
  expect(reply).toEqual({ answer: "reject" });
  expect(printed.match(/\[allow\/reject\] /g)).toHaveLength(3);
});

test("a person reads the documents, puts notes on lines, drops one, says something and answers with a comment", async () => {
  const root = scratch();
  const notes = ["/note 3-4 Use cents", "/note 1 Oops", "/note 4-5 Across", "/note 9 Beyond", "/drop 2", "/notes"];
  const { reply, printed } = await typing(GATE, ["/read", ...notes, "/say Be brief", "revise Start \\", "over"], root);
  expect(printed).toContain("   3  Prices are floats.\n   4  Tax comes last.\n\nHidden tests\n   5  expect");
  expect(printed.match(/Give lines of one document/g)).toHaveLength(2);
  expect(reply).toMatchObject({
    answer: "revise",
    note: "Start\nover",
    notes: [{ text: "Use cents", on: { document: "Design", quote: "Prices are floats.\nTax comes last." } }],
  });
  expect(eventsIn(root).filter(({ type }) => type === "note")).toMatchObject([{ text: "Be brief" }]);
});

test("a document cannot drive the terminal", async () => {
  const detail = { documents: [{ title: "T\x07", markdown: "a\x1b]0;x\x07\rb" }] };
  const { printed } = await typing({ kind: "open", text: "Why?\x1b[2J", detail }, ["/read", "/usr/bin is the place"]);
  expect(printed.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
});

test("/stop stops the run, and once the input has ended nobody is there", async () => {
  await expect(typing(GATE, ["/stop"])).rejects.toThrow("a person stopped it");
  await expect(typing(GATE, [])).rejects.toThrow("it waits for a person");
  expect((await typing(permission, [])).reply).toEqual({ answer: "reject" });
});

test("an input that the command has already read to its end is nobody", () =>
  withInbox(scratch(), async (run, inbox) => {
    const input = new PassThrough().end();
    await input.toArray();
    attendAtTerminal(inbox, input, new PassThrough());
    expect(await run.askPerson("a", permission)).toEqual({ answer: "reject" });
  }));

test("beside a page, a question outlasts the terminal's input, and one that is withdrawn or answered there is closed", () =>
  withInbox(scratch(), async (run, inbox) => {
    const input = new PassThrough();
    const output = new PassThrough();
    inbox.attend();
    const leave = attendAtTerminal(inbox, input, output);
    expect(await inbox.ask(permission, AbortSignal.timeout(1), "w")).toBeUndefined();
    expect(String(output.read())).toContain("no longer open");
    const asked = run.askPerson("a", GATE);
    const id = await openQuestion(inbox);
    leave();
    inbox.answer(id, "approve");
    expect(await asked).toEqual({ answer: "approve" });
  }));
