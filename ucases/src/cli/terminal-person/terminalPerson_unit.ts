import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { terminalPerson } from "../../../../src/cli/terminal-person.ts";

const question = { kind: "permission", text: "May it?", choices: ["allow", "reject"] };

test("it asks until a choice is typed, and a bare Enter chooses nothing", async () => {
  const input = new PassThrough();
  const output = new PassThrough();
  const asked = terminalPerson(input, output)(question, new AbortController().signal, "key");
  input.write("\nmaybe\nR\n");
  expect(await asked).toEqual({ answer: "reject" });
  expect(String(output.read())).toBe(`May it?\n${"[allow/reject] ".repeat(3)}`);
});

test("a withdrawn question and an ended input give no reply", async () => {
  const input = new PassThrough();
  const person = terminalPerson(input, new PassThrough());
  const withdrawn = person(question, AbortSignal.timeout(1), "a");
  const next = person(question, new AbortController().signal, "b");
  expect(await withdrawn).toBeUndefined();
  input.end();
  expect(await next).toBeUndefined();
});
