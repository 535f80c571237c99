// The four questions about a change, each answered in a sentence or two.
import type { Answer, ObservedChange, WrittenTest } from "../model/change.ts";
import { DISMISSAL_CODE } from "../model/mutation.ts";
import { listSome, plural } from "../model/phrases.ts";
import type { Report } from "../model/report.ts";
import type { Context } from "./context.ts";
import { missingOf } from "./verdict.ts";

type Reply = Pick<Answer, "mark" | "answer">;

export const QUESTIONS: Pick<Answer, "id" | "question">[] = [
  { id: "passes", question: "Does it pass?" },
  { id: "needs-change", question: "Do the new tests need the change?" },
  { id: "behaviour", question: "What behaviour changed?" },
  { id: "noticed", question: "Would a bug in it be noticed?" },
];

const verb = (count: number, one: string, many: string): string => (count === 1 ? one : many);
const sentences = (...all: (string | false | undefined)[]): string => all.filter(Boolean).join(" ");

function passes(context: Context, { totals }: Report): Reply {
  const { facts, options } = context;
  const { passed, failed, skipped } = totals.tests;
  const isSome = facts.parts.some(({ origin }) => origin === "changed");
  const tests = (count: number): string => plural(count, isSome ? "affected test" : "test");
  if (failed > 0)
    return { mark: "bad", answer: `No. ${failed} of ${tests(passed + failed)} ${verb(failed, "fails", "fail")}.` };
  if (facts.faults.some(({ kind }) => kind === "error"))
    return { mark: "bad", answer: "No. There was an error outside the tests." };
  if (options.stop || missingOf(context).length > 0)
    return { mark: "unknown", answer: `Not known. ${tests(passed)} passed, and some results are missing.` };
  if (passed === 0) return { mark: "none", answer: "No test that runs is affected." };
  const aside = skipped > 0 && `${skipped} ${verb(skipped, "is", "are")} skipped.`;
  return { mark: "good", answer: sentences(`Yes. ${tests(passed)} ${verb(passed, "passes", "pass")}.`, aside) };
}

function needsChange({ written, changedFiles, fix }: ObservedChange, hasFailures: boolean): Reply {
  const count = (atBase: WrittenTest["atBase"]): number => written.filter((test) => test.atBase === atBase).length;
  const all = plural(written.length, "new or edited test");
  const red = count("red");
  const green = count("green");
  const fresh = count("cannot-load");
  const unseen = count("not-checked");
  if (written.length === 0) {
    if (hasFailures)
      return { mark: "unknown", answer: "Not known until the tests pass. Of those that do, none is new or edited." };
    const mark = fix ? "bad" : changedFiles.code > 0 ? "attention" : "none";
    return { mark, answer: "No test is new or edited." };
  }
  if (changedFiles.code === 0) return { mark: fix ? "bad" : "none", answer: `Only tests changed: ${all}.` };
  const rest = sentences(
    fresh > 0 && `${fresh} cannot load there, as what ${verb(fresh, "it uses", "they use")} is new.`,
    green > 0 && `${green} ${verb(green, "passes", "pass")} there too.`,
    unseen > 0 && `${unseen} could not be tried there.`,
  );
  if (red > 0) {
    const lead = `Yes. ${red} of ${all} ${verb(red, "fails", "fail")} on the base's code, and ${verb(red, "passes", "pass")} here.`;
    return { mark: "good", answer: sentences(lead, rest) };
  }
  const mark = unseen > 0 ? "unknown" : fix ? "bad" : fresh > 0 ? "none" : "attention";
  return { mark, answer: sentences(`Of ${all}, none is red on the base's code.`, rest) };
}

function behaviour({ broken, gained, unchecked, oldTests, changedFiles }: ObservedChange, hasFailures: boolean): Reply {
  const open = broken.filter(({ accepted }) => !accepted).length;
  const settled = broken.length - open;
  const rest = sentences(
    settled > 0 && `${plural(settled, "change")} ${verb(settled, "was", "were")} accepted.`,
    gained.length > 0 && `In ${plural(gained.length, "test")}, a result only gained fields.`,
    unchecked.length > 0 && `Some of the base's tests could not be tried on the new code: see the notes.`,
  );
  if (open > 0) {
    const lead = `${plural(open, "test")} of the base ${verb(open, "fails", "fail")} on the new code.`;
    return { mark: "attention", answer: sentences(lead, rest) };
  }
  if (changedFiles.code === 0) return { mark: "none", answer: "None. No product code changed." };
  if (unchecked.length > 0) return { mark: "unknown", answer: rest };
  if (hasFailures) return { mark: "unknown", answer: sentences("Not known until the tests pass.", rest) };
  if (rest) return { mark: "good", answer: rest };
  const how = oldTests > 0 ? "The base's versions of the changed tests pass too." : "The change alters none of them.";
  return { mark: "good", answer: `No test of the base shows a difference. ${how}` };
}

/** Only a statement's first line is coverable, so an edit further down in it shows in no count of lines. */
function unrunOf({ options }: Context, { patch, functions }: Report): string | false {
  const idle = (patch?.missed ?? 0) + (patch?.notRun ?? 0);
  if (idle > 0) return `No test runs ${plural(idle, "changed line")}.`;
  const unentered = functions.filter(
    ({ file, line, endLine, state }) =>
      (state === "zero" || state === "not-run") &&
      options.patch?.lines.get(file)?.some((each) => each >= line && each <= endLine),
  );
  return (
    unentered.length > 0 && `No test that ran enters ${listSome(unentered.map(({ name }) => name))}, which changed.`
  );
}

function noticed({ notMutated }: ObservedChange, context: Context, report: Report): Reply {
  const { mutants, waivers } = report;
  if (notMutated || !mutants) return { mark: "unknown", answer: `Not tried, as ${notMutated ?? "no mutant was run"}.` };
  const count = (...statuses: string[]): number => mutants.filter(({ status }) => statuses.includes(status)).length;
  const unrun = unrunOf(context, report);
  const killed = count("killed", "timeout");
  const survived = count("survived");
  const uncovered = count("not-covered");
  const errors = count("error");
  // As in the kill rate, which every other view gives.
  const tried = mutants.length - errors;
  const excused = waivers.filter(({ code, used }) => code === DISMISSAL_CODE && used).length;
  const dismissed = excused > 0 && `Comments dismiss the survivors of ${plural(excused, "line")}.`;
  if (mutants.length === 0 && dismissed) return { mark: "attention", answer: sentences(dismissed, unrun) };
  if (mutants.length === 0)
    return { mark: unrun ? "attention" : "none", answer: sentences("The changed lines have no mutant.", unrun) };
  const answer = sentences(
    killed === mutants.length && !unrun && "Yes.",
    tried > 0 && `The tests kill ${killed} of ${plural(tried, "mutant")} of the changed lines.`,
    survived > 0 && `${survived} ${verb(survived, "survives", "survive")}.`,
    uncovered > 0 && `No test reaches ${uncovered}.`,
    errors > 0 && `${tried > 0 ? `${errors} more` : plural(errors, "mutant")} could not be tried.`,
    uncovered === 0 && unrun,
    dismissed,
  );
  return { mark: survived + uncovered > 0 || unrun ? "attention" : errors > 0 ? "unknown" : "good", answer };
}

export function answersTo(change: ObservedChange, context: Context, report: Report): Answer[] {
  const first = passes(context, report);
  const isSettled = first.mark === "good" || first.mark === "none";
  const replies: Record<Answer["id"], Reply> = {
    passes: first,
    "needs-change": needsChange(change, !isSettled),
    behaviour: behaviour(change, !isSettled),
    noticed: noticed(change, context, report),
  };
  return QUESTIONS.map((each) => ({ ...each, ...replies[each.id] }));
}
