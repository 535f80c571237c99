// The sections for the terminal, and as Markdown for a tracker's comment.
import { prose } from "../../render/summary.ts";
import { type Colors, plain } from "../../render/terminal-text.ts";
import { withOverridesShown } from "../../render/wording.ts";
import { fence } from "../engine/prompts.ts";
import type { Assessment } from "./assessment.ts";
import type { Section } from "./sections.ts";

const LABELS = { opinion: "the agent's opinion", measured: "measured by Proofline" };
const LONGEST_TEXT = 2000;
const LONGEST_TITLE = 120;
/** A comment on GitHub holds 65,536. */
const MOST_CHARACTERS = 60_000;
const LONGEST_CODE = 20_000;
const CUT = "This is cut short. All of it is in assessment.json.";

function titleOf({ input }: Assessment): string {
  return (input.trim().split("\n", 1)[0] ?? "").replace(/^#+\s+/, "");
}

export function renderText(assessment: Assessment, sections: Section[], { bold, dim }: Colors): string {
  const blocks = sections.map(({ title, source, items }) => [
    "",
    `${bold(title)} ${dim(`(${LABELS[source]})`)}`,
    ...items.flatMap(({ text, details = [] }) => [
      `  - ${plain(text, LONGEST_TEXT)}`,
      ...details.map((detail) => `      ${dim("·")} ${plain(detail, LONGEST_TEXT)}`),
    ]),
  ]);
  const head = bold(`Assessment of a ${assessment.kind}: ${plain(titleOf(assessment), LONGEST_TITLE)}`);
  return [head, ...blocks.flat(), ""].join("\n");
}

export function renderMarkdown(assessment: Assessment, sections: Section[]): string {
  const { kind, id, score } = assessment;
  const { verdict } = score ?? assessment;
  const text = (said: string): string => prose(withOverridesShown(said), LONGEST_TEXT);
  const blocks = sections.flatMap(({ title, source, items, code }) => [
    `\n### ${title} (${LABELS[source]})\n`,
    ...items.flatMap((item) => [`- ${text(item.text)}`, ...(item.details ?? []).map((each) => `  - ${text(each)}`)]),
    ...(code ? [`\n${fence(withOverridesShown(code.slice(0, LONGEST_CODE)))}`] : []),
    ...(code && code.length > LONGEST_CODE ? [`\n${CUT}`] : []),
  ]);
  let size = 0;
  const kept = blocks.filter((block) => {
    size += block.length + 1;
    return size <= MOST_CHARACTERS;
  });
  return [
    `## Assessment of a ${kind}: ${prose(withOverridesShown(titleOf(assessment)), LONGEST_TITLE)}\n`,
    `**${verdict}** · \`${id}\` · It prepares a person's decision. No opinion here blocks anything.`,
    ...kept,
    ...(kept.length < blocks.length ? [`\n${CUT}`] : []),
    "",
  ].join("\n");
}
