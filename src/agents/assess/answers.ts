// What an agent must answer. All of it is opinion, so it has no field for a score, an estimate or a confidence.
import { z } from "zod";
import { messageOf } from "../../model/errors.ts";

export const KINDS = ["requirement", "bug", "change"] as const;
export type Kind = (typeof KINDS)[number];

const LONGEST_TEXT = 1500;
const MOST_FAULTS = 15;

const text = z.string().trim().min(1).max(LONGEST_TEXT);
const name = z.string().trim().min(1).max(300);
const list = <Item extends z.ZodType>(item: Item) => z.array(item).max(20);

const placeSchema = z.object({
  file: name.describe("From the project's folder"),
  function: name.nullish().describe("Such as total or Cart.add"),
  line: z.int().positive().nullish(),
  test: name.nullish().describe("The name of a test in that file"),
  isNew: z.boolean().nullish().describe("It does not exist yet, and is to be added"),
  why: text,
});
export type Place = z.infer<typeof placeSchema>;

const questions = list(z.object({ question: text, why: text.describe("What depends on the answer") }));

export const ANSWERS = {
  requirement: z.object({
    summary: text,
    questions: questions.describe("What a person must settle first, the weightiest first"),
    design: list(text).min(1).describe("A rough design, in steps"),
    places: list(placeSchema).describe("The functions and tests that it touches"),
  }),
  bug: z.object({
    summary: text,
    isBug: z.enum(["yes", "no", "unclear"]),
    why: text.describe("The cause, or why it is no bug"),
    questions: questions.default([]).describe("What the reporter must still say"),
    places: list(placeSchema).describe("What a fix must change, the likeliest first"),
    testFile: name.nullish().describe("The file in which you wrote the test that reproduces it"),
  }),
  change: z.object({
    summary: text,
    checklist: z.array(
      z.object({
        item: z.int().positive().describe("Its number"),
        answer: z.enum(["met", "not-met", "not-applicable", "unclear"]),
        why: text,
      }),
    ),
    questions: questions.default([]).describe("What the author must still say"),
    places: list(placeSchema).describe("What a reviewer should look at"),
  }),
};
export const opinionSchema = z.union([ANSWERS.bug, ANSWERS.change, ANSWERS.requirement]);
export type Opinion = z.infer<typeof opinionSchema>;

/** Agents put words around their JSON. The last block that is marked as JSON counts, or else all between the outer braces. */
function jsonIn(said: string): string {
  const lines = said.split(/\r?\n/);
  const open = lines.findLastIndex((line) => /^\s*```+json\s*$/i.test(line));
  const close = lines.findIndex((line, at) => at > open && /^\s*```+\s*$/.test(line));
  const inner = open >= 0 && close > 0 ? lines.slice(open + 1, close).join("\n") : said;
  return inner.slice(Math.max(inner.indexOf("{"), 0), inner.lastIndexOf("}") + 1);
}

function gapsIn(opinion: Opinion, items: number): string[] {
  if ("isBug" in opinion)
    return opinion.isBug === "yes" && opinion.places.length === 0 ? ["places: name where the bug is."] : [];
  if (!("checklist" in opinion)) return [];
  const answered = opinion.checklist.map(({ item }) => item);
  const all = Array.from({ length: items }, (_, at) => at + 1);
  return [
    ...all.filter((item) => !answered.includes(item)).map((item) => `checklist: item ${item} has no answer.`),
    ...answered.flatMap((item, at) => {
      if (item > items) return `checklist: there is no item ${item}.`;
      return answered.indexOf(item) < at ? `checklist: item ${item} is answered twice.` : [];
    }),
  ];
}

/** `items` is the length of the checklist. With any fault, there is no opinion. */
export function parseAnswer(kind: Kind, said: string, items: number): { opinion?: Opinion; faults: string[] } {
  const json = jsonIn(said);
  if (json === "") return { faults: ["The answer holds no JSON object."] };
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    return { faults: [`The answer is not valid JSON: ${messageOf(error)}`] };
  }
  const { data, error } = ANSWERS[kind].safeParse(value);
  const faults = error ? error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`) : gapsIn(data, items);
  return faults.length > 0 ? { faults: faults.slice(0, MOST_FAULTS) } : { opinion: data, faults };
}
