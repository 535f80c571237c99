// Which criteria a rubric names, and which of them a review has scored. A rubric is free text, so only what plainly
// is a criterion counts: a wrong guess would take the verdict from an honest review.
import type { Judge } from "../../model/judge-config.ts";
import type { Round } from "../../model/opinion.ts";

export interface Criterion {
  name: string;
  /** The rubric gives it no name, so the reviewer may choose one. */
  unnamed?: boolean;
}

type Score = Round["scores"][number];

/** Items that stand together, and the line or heading that leads to them. */
interface Group {
  kind: "list" | "lines" | "table" | "headings";
  lead: string;
  heading: string;
  items: string[];
}

const MOST_WORDS = 5;
const LONGEST_LINE = 500;
const CRITERIA = /\bcriteri(?:a|on)\b/i;
const SCORE_EACH = /\b(?:score|rate|grade|judge) (?:each|these|the following)\b/i;
/** Words that lead to something else than criteria. */
const ASIDE =
  /^(?:the |for |scoring |rating )?(?:scale|scores?|scoring|levels?|notes?|tips?|hints?|examples?|important|remember|context|background|ignore|out of scope|format|answer|output|verdict)$/i;
/** A step of the scale, or a line of an example answer. */
const NO_NAME = /^(?:[\d\s.,–+<>≤≥/-]|to|or|more|less|points?)+(?:\(.*\))?$|^(?:SCORE|VERDICT)\b|^(?:pass|fail)$/i;

const wordsIn = (text: string): string[] =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
const keyFor = (text: string): string => wordsIn(text).join(" ");
const unmarked = (text: string): string => text.replace(/[*`]|\b_+|_+\b/g, "").trim();
const isAside = (text: string): boolean => ASIDE.test(keyFor(text));

function groupsIn(rubric: string): Group[] {
  const groups: Group[] = [];
  const headings: string[] = [];
  let lead = "";
  let open: Group | undefined;
  let listIndent = 0;
  /** The level of the headings that "Score each" has announced. */
  let scoredLevel = 0;
  function add(kind: Group["kind"], item: string): void {
    if (open?.kind !== kind) {
      open = { kind, lead, heading: headings.at(-1) ?? "", items: [] };
      groups.push(open);
    }
    open.items.push(item);
  }
  const prose = rubric.replace(/^ *(```|~~~)[\s\S]*?^ *\1/gm, "").replace(/<!--[\s\S]*?-->/g, "");
  for (const whole of prose.split(/[\r\n]+/).filter((each) => each.trim())) {
    const line = whole.slice(0, LONGEST_LINE).replaceAll("\t", "    ").replace(/\s/g, " ");
    const indent = line.search(/\S|$/);
    const [, hashes, title = ""] = /^(#{1,6}) +(.*)/.exec(line) ?? [];
    const item = /^ *(?:[-*+•]|\d+[.)]) +(?:\[[ x]\] +)?(.*)/.exec(line)?.[1];
    if (hashes) {
      if (!open && SCORE_EACH.test(lead)) scoredLevel = hashes.length;
      if (hashes.length < scoredLevel) scoredLevel = 0;
      headings.length = hashes.length - 1;
      open = undefined;
      lead = headings.at(-1) ?? "";
      if (keyFor(lead) === "criteria" || hashes.length === scoredLevel)
        add("headings", title.replace(/^\d+[.)] */, ""));
      headings.push(title);
      open = undefined;
      lead = title;
    } else if (open?.kind === "list" && indent > listIndent + 1) continue;
    else if (item !== undefined) {
      listIndent = indent;
      add("list", item);
    } else if (line.trim().startsWith("|")) add("table", line.split("|")[1] ?? "");
    else if (nameIn(line) !== undefined && /: +\S/.test(unmarked(line))) add("lines", line);
    else {
      open = undefined;
      lead = line;
    }
  }
  return groups;
}

/** What stands in bold at the start, or before a colon or a dash, less a remark in brackets. */
function nameIn(item: string): string | undefined {
  const start = /^\*\*(.+?)\*\*/.exec(item.trim())?.[1] ?? /^(.+?)(?::(?: |$)| [-–—] |—)/.exec(unmarked(item))?.[1];
  const name = unmarked(start ?? "").replace(/ *\(.*|[:.]$/g, "");
  const count = wordsIn(name).length;
  return count > 0 && count <= MOST_WORDS && !/[:=]/.test(name) ? name : undefined;
}

function criteriaIn({ kind, lead, heading, items }: Group): Criterion[] {
  const bare = (item: string): string =>
    unmarked(item)
      .replace(/ *\(.*/, "")
      .replace(/[:=]/g, " ")
      .trim();
  if (kind === "table")
    return CRITERIA.test(items[0] ?? "") ? items.slice(1).map((item) => ({ name: bare(item) })) : [];
  if (kind === "headings")
    return items.filter((item) => !CRITERIA.test(item)).map((item) => ({ name: nameIn(item) ?? bare(item) }));
  if (isAside(lead) || isAside(heading) || (kind === "lines" && items.length < 2)) return [];
  const isDeclared = CRITERIA.test(lead) || SCORE_EACH.test(lead) || keyFor(heading) === "criteria";
  return items.flatMap((item) => {
    const name = nameIn(item);
    if (name !== undefined) return { name };
    return isDeclared ? { name: bare(item), unnamed: wordsIn(bare(item)).length > 2 } : [];
  });
}

export function readCriteria(rubric: string): Criterion[] {
  const groups = groupsIn(rubric);
  const found = (some: Group[]): Criterion[] =>
    some.flatMap(criteriaIn).filter(({ name }) => keyFor(name) && !isAside(name) && !NO_NAME.test(name));
  // Where the rubric says which part holds the criteria, its other lists are something else.
  const choices = [
    groups.filter(({ kind }) => kind === "headings"),
    groups.filter(
      ({ kind, lead, heading }) => kind === "table" || [lead, heading].some((each) => keyFor(each) === "criteria"),
    ),
    groups.filter(({ kind }) => kind === "list"),
    groups,
  ];
  return distinct(choices.map(found).find((criteria) => criteria.length > 0) ?? []);
}

function distinct(criteria: Criterion[]): Criterion[] {
  return [...new Map(criteria.map((each) => [keyFor(each.name), each])).values()];
}

/** Without a mark no scores are asked for, so there is none to leave out. */
export function criteriaFor({ mark, criteria }: Pick<Judge, "mark" | "criteria">, rubric: string): Criterion[] {
  if (mark === undefined) return [];
  return criteria ? distinct(criteria.map((name) => ({ name }))) : readCriteria(rubric);
}

/** As "complete" is in "1. Completeness". */
function isWithin(part: string, whole: string): boolean {
  const isAlike = (a: string, b: string): boolean =>
    a === b || (Math.min(a.length, b.length) >= 4 && (a.startsWith(b) || b.startsWith(a)));
  const words = wordsIn(whole);
  return keyFor(part) !== "" && wordsIn(part).every((word) => words.some((other) => isAlike(word, other)));
}

/** One name stands for one criterion, however often it is scored. The closest fits are taken first. */
export function matchScores(criteria: readonly Criterion[], given: Score[]): { scores: Score[]; missing: string[] } {
  const free = new Set(given.map(({ name }) => keyFor(name)));
  const open = new Set(criteria);
  const taken = new Map<string, string>();
  const fits: ((key: string, criterion: Criterion) => boolean)[] = [
    (key, { name }) => key === keyFor(name),
    (key, { name }) => isWithin(name, key),
    (key, { name }) => isWithin(key, name),
    (key, criterion) => key === String(criteria.indexOf(criterion) + 1),
    (key, { unnamed }) => (key === "overall" ? criteria.length === 1 : unnamed === true),
  ];
  for (const isFit of fits) {
    for (const criterion of open) {
      const key = [...free].find((each) => isFit(each, criterion));
      if (key === undefined) continue;
      taken.set(key, criterion.name);
      free.delete(key);
      open.delete(criterion);
    }
  }
  const scores = given.map((each) => ({ ...each, criterion: taken.get(keyFor(each.name)) }));
  return { scores, missing: [...open].map(({ name }) => name) };
}
