import { Help } from "commander";
import type { Rule } from "../../analyse/rule.ts";
import { RULES, ruleFor } from "../../analyse/rules.ts";
import { TOPICS } from "./topics.ts";

const WIDTH = 100;

/** An indented line is an example, and stays whole. So does a code span, whose spaces are hidden from the wrapper. */
function wrapped(paragraphs: readonly string[]): string {
  const wrap = (line: string): string => {
    if (line.startsWith(" ")) return line;
    const joined = line.replace(/`[^`]*`/g, (span) => span.replaceAll(" ", "\0"));
    const indent = line.startsWith("- ") ? "  " : "";
    return new Help().boxWrap(joined, WIDTH).replaceAll("\n", `\n${indent}`).replaceAll("\0", " ");
  };
  return paragraphs.map((paragraph) => paragraph.split("\n").map(wrap).join("\n")).join("\n\n");
}

export function levelText({ level, blocksIn, strict, kind }: Rule): string {
  if (level === "block") return "It blocks.";
  if (kind === "advice") return "It only advises: it warns, also under `--strict`, and flags no test.";
  if (kind === "missing-data") return "It warns, and makes the verdict INCONCLUSIVE.";
  const usual = blocksIn ? `It blocks in ${blocksIn}, and warns elsewhere.` : "It warns.";
  return strict ? `${usual} Under \`--strict\`, a new one blocks.` : usual;
}

function ruleParagraphs(rule: Rule): string[] {
  const { code, title, seen, advice, explanation, configurable, waivable } = rule;
  const config = configurable ? "`findings` in the config can change that." : "No config changes that.";
  const waiver = waivable
    ? `To waive it for one test, write \`// proofline-waive ${code}: the reason\` above the test.`
    : "It cannot be waived.";
  return [`${code}: ${title}`, seen, ...explanation, `What to do: ${advice}`, `${levelText(rule)} ${config} ${waiver}`];
}

/** Undefined for a word that is neither a code nor a topic. */
export function explanationOf(word: string): string | undefined {
  const rule = ruleFor(word);
  if (rule) return wrapped(ruleParagraphs(rule));
  const topic = Object.hasOwn(TOPICS, word) ? TOPICS[word] : undefined;
  return topic && wrapped([`${word}: ${topic.summary}`, ...topic.paragraphs()]);
}

export const SUBJECTS: readonly string[] = [...RULES.map(({ code }) => code), ...Object.keys(TOPICS)];

export function listOfSubjects(): string {
  const width = Math.max(...SUBJECTS.map(({ length }) => length));
  return [
    "Findings:",
    ...RULES.map(
      ({ code, level, seen, blocksIn }) =>
        `  ${code.padEnd(width)}  ${level.padEnd(5)}  ${seen}${blocksIn ? ` It blocks in ${blocksIn}.` : ""}`,
    ),
    "\nTopics:",
    ...Object.entries(TOPICS).map(([name, { summary }]) => `  ${name.padEnd(width)}  ${summary}`),
    "\nFor more on one: proofline explain tautology\nFor a test of the last run: proofline explain test/cart.test.ts:12",
  ].join("\n");
}
