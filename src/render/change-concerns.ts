// What a reviewer of a change should look at first, worst first. Each row quotes enough to be judged where it stands.
import { tellingSurvivors } from "../analyse/queries/survivors.ts";
import { ruleFor } from "../analyse/rules.ts";
import { countBelow, groupBy } from "../model/lists.ts";
import { listSome } from "../model/phrases.ts";
import type { Analysis, Finding, Report } from "../model/report.ts";
import { mostTelling } from "../model/telling.ts";
import { addedLines, untakenIn } from "./change-diff.ts";
import type { ShownFinding } from "./chunks.ts";
import { editedParts } from "./edited-part.ts";
import { linesOf } from "./fingerprint.ts";
import { linkTo, linkToDiff, linkToFile, linkToFinding, linkToTest, placeText } from "./links.ts";
import { failures, findingStep, type Row, type Step, stepOf, valuesOf } from "./next-steps.ts";
import { counted } from "./numbers.ts";
import type { ShownDiff, ShownFile } from "./shown-diff.ts";
import { shownFinding } from "./shown-findings.ts";
import { untakenOf } from "./untaken.ts";
import { findingTitle, headlineOf, testTitle, withOverridesShown } from "./wording.ts";

const MOST_QUOTED_LINES = 4;
const LONGEST_QUOTE = 200;
const NEVER_TRUE = "Never true";

interface Scene {
  analysis: Analysis;
  diff?: ShownDiff;
  source: boolean;
  /** The files whose lines the diff shows with their facts. */
  shown: Map<string, ShownFile>;
  /** Empty without the source. */
  linesIn(path: string): string[];
}

function shortened(text: string): string {
  return withOverridesShown(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

function quoted(lines: string[]): string {
  const indent = Math.min(
    ...lines
      .slice(0, MOST_QUOTED_LINES)
      .filter((line) => line.trim())
      .map((line) => line.search(/\S/)),
  );
  const kept = lines.slice(0, MOST_QUOTED_LINES).map((line) => shortened(line.slice(indent)));
  return [...kept, ...(lines.length > kept.length ? ["…"] : [])].join("\n");
}

function rowAt({ shown }: Scene, file: string, line: number): Row {
  const holder = shown.get(file)?.functions.findLast((each) => each.line <= line && line <= each.endLine);
  return {
    name: holder?.name ?? file,
    href: (shown.has(file) ? linkToDiff : linkToFile)(file, line),
    place: placeText({ file, line }),
  };
}

function stepsOf(head: Parameters<typeof stepOf>[0], rows: Row[]): Step[] {
  return rows.length > 0 ? [stepOf(head, rows)] : [];
}

/** The changed functions that each of the change's tests entered, by the test's file and name. */
function enteredByTests(diff: ShownDiff | undefined): Map<string, { name: string }[]> {
  const pairs = (diff?.files ?? []).flatMap(({ functions }) =>
    functions.flatMap(({ name, tests }) => (tests ?? []).map((at) => ({ name, test: diff?.tests[at] }))),
  );
  return groupBy(pairs, ({ test }) => `${test?.file}\0${test?.name}`);
}

function changedBehaviour({ analysis: { report }, diff, source }: Scene): Step[] {
  const entered = enteredByTests(diff);
  const edited = new Set(report.change?.written.map(({ file, name }) => `${file}\0${name}`));
  const findings = report.findings.filter(({ code }) => code === "behaviour-changed");
  const findingOn = groupBy(findings, ({ file, test }) => `${file}\0${test}`);
  const broken = (report.change?.broken ?? []).toSorted((a, b) => Number(a.accepted ?? 0) - Number(b.accepted ?? 0));
  const rows = broken.map(({ file, name, line, failure, accepted }): Row => {
    const values = source ? valuesOf(failure) : undefined;
    const error = source && failure && headlineOf(failure.message);
    const key = `${file}\0${name}`;
    const functions = entered.get(key)?.map((each) => each.name);
    const fate = edited.has(key)
      ? `The change edits this test, so that it passes.${functions ? ` It runs the changed ${listSome(functions)}.` : ""}`
      : name !== undefined && line === undefined
        ? "The change removes or renames this test."
        : undefined;
    return {
      name: name === undefined ? file : testTitle(name),
      href: name !== undefined && line !== undefined ? linkToTest({ file, name }) : linkToDiff(file),
      place: name === undefined ? undefined : placeText({ file, line }),
      tag: accepted ? "Accepted" : undefined,
      message: fate,
      finding: findingOn.get(key)?.[0].id,
      sides: values
        ? editedParts(values.expected, values.actual)
        : error
          ? editedParts("It passed", shortened(error))
          : undefined,
    };
  });
  const { tone, label: level } = findings[0]
    ? shownFinding(findings[0])
    : ({ tone: "warn", label: "Changed" } as const);
  const key = rows.some(({ sides }) => sides) ? " Before is what it expects, and after is what it now gets." : "";
  const message = `The base's version of each test fails on the new code.${key} Is that meant?`;
  const href = linkTo("findings", "", { code: "behaviour-changed" });
  return stepsOf({ tone, level, title: "Behaviour changed", href, message }, rows);
}

/** Whether the change brought it. A warning on an old test was most likely there before. */
function isOfChange({ change }: Report, diff: ShownDiff | undefined): (finding: Finding) => boolean {
  const files = new Set(diff?.files.map(({ path }) => path));
  const written = new Set(change?.written.map(({ file, name }) => `${file}\0${name}`));
  return ({ code, level, file, test }) =>
    !diff?.crossed ||
    level === "block" ||
    ["change", "missing-data"].includes(ruleFor(code)?.kind ?? "") ||
    ruleFor(code)?.waivable === false ||
    (test === undefined ? files.has(file) : written.has(`${file}\0${test}`));
}

function softened({ analysis: { facts }, source, diff }: Scene, findings: ShownFinding[]): Step[] {
  const [first] = findings;
  const changed = new Set(diff?.files.map(({ path }) => path));
  const rows = findings.map((finding): Row => {
    const { id, file, line, test, message } = finding;
    const seen = facts.verification?.softenings.find(
      (each) =>
        each.file === file &&
        each.line === line &&
        each.test === test &&
        message.startsWith(each.what) &&
        message.includes(each.before ?? ""),
    );
    const hasSides = source && seen?.before !== undefined;
    return {
      name: findingTitle(finding),
      // The change may have removed the test.
      href: changed.has(file) ? linkToDiff(file, line) : linkToFinding(finding),
      place: test === undefined ? undefined : placeText(finding),
      message: seen ? `${seen.what}.` : message,
      sides: hasSides ? editedParts(shortened(seen.before ?? ""), shortened(seen.after ?? "")) : undefined,
      finding: id,
    };
  });
  if (!first) return [];
  return stepsOf(
    {
      tone: first.tone,
      level: first.label,
      title: "Tests that ask for less than they did",
      href: linkTo("findings", "", { code: first.code }),
    },
    rows,
  );
}

/** Lines that never ran belong together until one that ran stands between them. */
function stretchesOf(idle: number[], covered: readonly number[]): [number, ...number[]][] {
  return [...groupBy(idle, (line) => countBelow(covered, line)).values()];
}

function neverRun(scene: Scene): Step[] {
  const { patch, files } = scene.analysis.report;
  const patched = new Map(patch?.files.map((file) => [file.path, file]));
  const rows = files.flatMap(({ path, state, lines: { covered } }) => {
    const { missed = [], notRun = [] } = (state !== "collection-failed" && patched.get(path)) || {};
    const idle = [...missed, ...notRun].sort((a, b) => a - b);
    const oneLiners = scene.shown.get(path)?.functions.filter(({ isIdleOneLiner }) => isIdleOneLiner) ?? [];
    const text = idle.length + oneLiners.length > 0 ? scene.linesIn(path) : [];
    const quote = (first: number, last: number): string => quoted(text.slice(first - 1, last));
    const byFunction = [...groupBy(idle, (line) => rowAt(scene, path, line).name).values()];
    const stretches = byFunction
      .flatMap((lines) => stretchesOf(lines, covered))
      .map(([first, ...rest]): Row => {
        const last = rest.at(-1) ?? first;
        // A line says little without the condition that leads to it.
        const from = /[{:)]\s*$/.test(text[first - 2] ?? "") ? first - 1 : first;
        return {
          ...rowAt(scene, path, first),
          place: `${path}:${first}${last > first ? `–${last}` : ""}`,
          code: quote(from, last),
        };
      });
    return [
      ...stretches,
      ...oneLiners.map(({ name, line }) => ({ ...rowAt(scene, path, line), name, code: quote(line, line) })),
    ];
  });
  return stepsOf(
    { tone: "warn", level: "Never ran", title: "Changed code that no test ran", href: linkTo("patch") },
    rows,
  );
}

function neverTaken(scene: Scene): Step[] {
  const { report } = scene.analysis;
  const rows = report.files.flatMap(({ path, lines: { missed } }, index) => {
    const file = scene.shown.get(path);
    if (!file?.gaps.untaken) return [];
    const text = scene.linesIn(path);
    const added = addedLines(file);
    // Where the branch leads to a line that never ran, that line has said it.
    const untaken = [...untakenIn(scene.analysis, index, added)].filter(
      ([line]) => !(added.has(line + 1) && missed.includes(line + 1)),
    );
    return untaken.map(([line, keys]): Row => {
      const code = text[line - 1];
      const words = keys.flatMap((key) => untakenOf(key, code ?? "")?.words ?? []);
      const tag =
        keys.length === 1 && words[0] ? words[0] : `${counted(keys.length, "branch", "branches")} never taken`;
      return { ...rowAt(scene, path, line), tag, code: code && quoted([code]) };
    });
  });
  // A guard that no test tripped matters more than a default that none used.
  rows.sort((a, b) => Number(b.tag === NEVER_TRUE) - Number(a.tag === NEVER_TRUE));
  return stepsOf(
    { tone: "warn", level: "Never taken", title: "Changed branches that no test took", href: linkTo("patch") },
    rows,
  );
}

function survivors(scene: Scene): Step[] {
  const flat = (text: string): string => shortened(text.replace(/\s+/g, " ").trim()) || "(nothing)";
  const rows = tellingSurvivors(scene.analysis.report.mutants ?? []).map(
    ({ file, line, function: name, operator, original, replacement }): Row => ({
      ...rowAt(scene, file, line),
      ...(name && { name }),
      ...(scene.source && original !== undefined && replacement !== undefined
        ? { swap: { original: flat(original), replacement: flat(replacement) } }
        : { tag: operator }),
    }),
  );
  const title = "Lines with a planted bug that no test noticed";
  return stepsOf({ tone: "warn", level: "Survived", title, href: linkTo("mutants") }, rows);
}

function notTried({ analysis: { report } }: Scene): Step[] {
  const rows = (report.change?.unchecked ?? []).map(({ file, name, why }) => ({
    name: name === undefined ? file : testTitle(name),
    href: linkToDiff(file),
    place: name === undefined ? undefined : file,
    message: `Not tried, as ${why}.`,
  }));
  const title = "Tests of the base with no result on the new code";
  return stepsOf({ tone: "lost", level: "Not known", title, href: linkTo("") }, rows);
}

/** `elsewhere` counts the findings that are left to the Findings view. */
export function concernsOf(
  analysis: Analysis,
  diff: ShownDiff | undefined,
  source: boolean,
): { steps: Step[]; elsewhere: number } {
  const { report, sources } = analysis;
  const scene: Scene = {
    analysis,
    diff,
    source,
    shown: new Map(
      diff?.files.filter(({ omitted, outdated }) => !omitted && !outdated).map((file) => [file.path, file]),
    ),
    linesIn: (path) => (source && sources.has(path) ? linesOf(sources.get(path) as string) : []),
  };
  const others = mostTelling(report.findings).filter(({ code }) => code !== "behaviour-changed");
  const own = others.filter(isOfChange(report, diff));
  const groups = [...groupBy(own.map(shownFinding), ({ level, code }) => `${level} ${code}`).values()];
  const fresh = new Set(report.baseline?.newFindings);
  const steps = [
    ...failures(analysis, source),
    ...changedBehaviour(scene),
    ...groups.flatMap((group) =>
      group[0].code === "test-softened" ? softened(scene, group) : findingStep(group, fresh),
    ),
    ...neverRun(scene),
    ...neverTaken(scene),
    ...survivors(scene),
    ...notTried(scene),
  ];
  const blocking = steps.filter(({ tone }) => tone === "bad");
  return { steps: [...blocking, ...steps.filter(({ tone }) => tone !== "bad")], elsewhere: others.length - own.length };
}
