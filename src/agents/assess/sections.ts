// An assessment as a person reads it. A section is either opinion or fact, and says which.
import { listSome, plural } from "../../model/phrases.ts";
import type { Count } from "../../model/primitives.ts";
import { MARK_SIGNS } from "../../render/change-words.ts";
import { figure } from "../../render/numbers.ts";
import { testsText } from "../../render/wording.ts";
import type { Opinion, Place } from "./answers.ts";
import type { Assessment, CheckedPlace, Reproduction, Score, Trial } from "./assessment.ts";
import type { Accuracy } from "./score.ts";

/** All but the title may hold a stranger's text. */
export interface Section {
  title: string;
  source: "opinion" | "measured";
  items: { text: string; details?: string[] }[];
  code?: string;
}

const MOST_ROWS = 10;
const TRIAL_WORDS: Record<Trial["outcome"], string> = {
  red: "red",
  green: "green",
  "not-red": "not red",
  "not-run": "not run",
};
const IS_BUG_WORDS = { yes: "It is a bug.", no: "It is not a bug.", unclear: "It is unclear whether it is a bug." };
const HIT_WORDS = {
  function: "the fix changed this function",
  file: "the fix changed this file",
  none: "not among the product files that the fix changed",
};

const section = (title: string, source: Section["source"], items: (string | Section["items"][number])[]): Section => ({
  title,
  source,
  items: items.map((item) => (typeof item === "string" ? { text: item } : item)),
});

const share = ({ covered, total }: Count): string => `${figure(covered)} of ${figure(total)}`;

function nameOf({ file, line, function: name, test }: Place): string {
  return [line ? `${file}:${line}` : file, name, test && `"${test}"`].filter(Boolean).join(" ");
}

function flagOf(checked?: CheckedPlace): string {
  if (checked?.status !== "missing") return "";
  return checked.function ? " (wrong line)" : " (does not exist)";
}

function placeFacts({ status, note, function: name, measures, tests = [] }: CheckedPlace): string {
  if (status === "missing") return `${name ? "WRONG LINE" : "DOES NOT EXIST"}: ${note}`;
  if (status === "not-checked") return `not checked: ${note}`;
  if (status === "new") return note ? `new: ${note}` : "not there yet";
  if (!measures) return name ? `exists, and ${name} was not measured` : "exists";
  if (measures.state === "collection-failed") return `exists, and collection failed for ${name}`;
  if (measures.state !== "measured") return `exists, and no test ran ${name}`;
  const lines = `${measures.lines.covered} of ${plural(measures.lines.total, "line")} covered`;
  if (measures.tests === null) return `exists, with ${lines}. Which tests run ${name} is not known`;
  return `exists, and ${name} is run by ${plural(measures.tests ?? tests.length, "test")}, with ${lines}`;
}

function placeItem(place: Place, checked: CheckedPlace): Section["items"][number] {
  const shown = (checked.tests ?? []).slice(0, 3).map(({ file, name }) => `${file}: ${name}`);
  const more = (checked.measures?.tests ?? 0) - shown.length;
  return {
    text: `${nameOf(place)}: ${placeFacts(checked)}`,
    details: more > 0 ? [...shown, `and ${more} more`] : shown,
  };
}

function opinionSections(opinion: Opinion, { checklist = [], places }: Assessment): Section[] {
  const questions = opinion.questions.map(({ question, why }) => ({ text: question, details: [why] }));
  const answers = "checklist" in opinion ? opinion.checklist.toSorted((a, b) => a.item - b.item) : [];
  const screened = answers.map(({ item, answer, why }) => ({
    text: `${answer.replace("-", " ").toUpperCase()}: ${checklist[item - 1]}`,
    details: [why],
  }));
  const named = opinion.places.map((place, at) => ({ text: nameOf(place) + flagOf(places[at]), details: [place.why] }));
  const checked = opinion.places.flatMap((place, at) => (places[at] ? placeItem(place, places[at]) : []));
  const isBug = "isBug" in opinion ? [{ text: IS_BUG_WORDS[opinion.isBug], details: [opinion.why] }] : [];
  return [
    section("Questions to settle", "opinion", "design" in opinion && questions.length === 0 ? ["None."] : questions),
    section("Summary", "opinion", [opinion.summary, ...isBug]),
    section("Rough design", "opinion", "design" in opinion ? opinion.design : []),
    section("Checklist", "opinion", screened),
    section("Places", "opinion", named),
    section("Those places, checked", "measured", checked),
  ];
}

function checkSection({ base, answers, findings }: NonNullable<Assessment["check"]>): Section {
  const rows = findings
    .slice(0, MOST_ROWS)
    .map(({ code, level, file, message }) => `${code} (${level}) in ${file}: ${message}`);
  const more = findings.length > MOST_ROWS ? [`and ${findings.length - MOST_ROWS} more`] : [];
  return section("What check found", "measured", [
    {
      text: `The change since ${base}:`,
      details: answers.map(({ mark, question, answer }) => `${MARK_SIGNS[mark]} ${question} ${answer}`),
    },
    ...(rows.length > 0 ? [{ text: plural(findings.length, "finding"), details: [...rows, ...more] }] : []),
  ]);
}

function testSection({ file, text, outcome, note, red }: Reproduction): Section {
  const failures = red.map(({ name, message, entered }) => ({
    text: `"${name}" entered ${entered.join(", ")}`,
    details: [message],
  }));
  const head = `${file} is ${TRIAL_WORDS[outcome]} on the unchanged code. ${note}`;
  const caveat = outcome === "red" ? ["The test is the agent's, so what it expects is opinion."] : [];
  return { ...section("The reproducing test", "measured", [head, ...failures, ...caveat]), code: text };
}

export function scoreSection({ fix, changed, hits, test }: Score, { opinion, places }: Assessment): Section {
  const told = (trial: Trial): string => `${TRIAL_WORDS[trial.outcome]}. ${trial.red[0]?.message ?? trial.note}`;
  const files = changed.map(({ file, functions }) =>
    functions.length > 0 ? `${file} (${listSome(functions)})` : file,
  );
  const scored = (opinion?.places ?? []).map((place, at) => {
    const flag = flagOf(places[at]);
    const hit = hits[at] ?? "none";
    return `${nameOf(place)}${flag}: ${flag && hit === "none" ? "counts as a miss" : HIT_WORDS[hit]}`;
  });
  return section("The guess against the fix", "measured", [
    `${fix.slice(0, 12)} changed ${listSome(files, MOST_ROWS)}`,
    ...scored,
    ...(test
      ? [`The test before the fix: ${told(test.before)}`, `The test after the fix: ${told(test.after)}`]
      : ["The guess had no red test."]),
  ]);
}

export function accuracySection({ scored, notScored, testNotRun, ...counts }: Accuracy): Section {
  return section("Accuracy of all scored guesses", "measured", [
    `Called a bug: ${counts.calledBug} of ${scored}`,
    `The first place is in a file that the fix changed: ${counts.firstFile} of ${scored}`,
    `The first place is a function that the fix changed: ${counts.firstFunction} of ${scored}`,
    `Any place is such a function: ${counts.anyFunction} of ${scored}`,
    `The test is red before the fix and green after: ${counts.redThenGreen} of ${scored}`,
    ...(testNotRun > 0 ? [`The test could not be run: ${testNotRun} of ${scored}`] : []),
    ...(notScored > 0 ? [`Saved and not scored: ${notScored}`] : []),
  ]);
}

export function sectionsOf(assessment: Assessment): Section[] {
  const { opinion, check, reproduction, score, totals, reasons, notes, commit, hasEdits, checklist } = assessment;
  const run = section("The run", "measured", [
    ...(totals
      ? [
          `Tests: ${testsText(totals)}`,
          `Lines covered: ${share(totals.executed)} in executed code, ${share(totals.project)} in the project`,
        ]
      : []),
    ...(commit ? [`The working tree was at ${commit.slice(0, 12)}${hasEdits ? " + edits" : ""}.`] : []),
    ...(checklist?.length === 0 ? ['There is no checklist. Set "checklist" in the config, or give --checklist.'] : []),
    ...notes,
  ]);
  return [
    section("Why it is no PASS", "measured", reasons),
    ...(score ? [scoreSection(score, assessment)] : []),
    ...(check ? [checkSection(check)] : []),
    ...(opinion ? opinionSections(opinion, assessment) : []),
    ...(reproduction ? [testSection(reproduction)] : []),
    run,
  ].filter(({ items }) => items.length > 0);
}
