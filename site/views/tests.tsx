import type { VNode } from "preact";
import { unpack } from "../../src/model/int-set.ts";
import { groupBy } from "../../src/model/lists.ts";
import { OUTCOMES, STANDINGS, type Standing } from "../../src/model/words.ts";
import { placeText } from "../../src/render/links.ts";
import { counted, figure } from "../../src/render/numbers.ts";
import { OUTCOME_WORDS, STANDING_WORDS } from "../../src/render/wording.ts";
import { durationText } from "../data/call-tree.ts";
import type { Project, Test } from "../data/project.ts";
import { MarkButton } from "../marks/mark-button.tsx";
import { Nothing, OutcomeTag, StandingTag, TestLink } from "../parts/labels.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { ALL, Chips, type Choice, chosenOf, matcher, Toolbar } from "../parts/toolbar.tsx";
import { Head, type View } from "./view.tsx";

export function TestTags({ test }: { test: Test }): VNode {
  return (
    <>
      <StandingTag test={test} />
      {test.flaky && (
        <span class="tag warn" title="It failed, then passed on a retry.">
          Flaky
        </span>
      )}
      {test.smoke && (
        <span class="tag" title="It asserts nothing, but entered a function that can throw.">
          Smoke test
        </span>
      )}
      {test.types && (
        <span class="tag" title="It executes no assertion. What it checks is for the type checker.">
          Checks types
        </span>
      )}
      {test.traced && <span class="tag">Traced</span>}
    </>
  );
}

/** Lower is worse. */
function concernOf(project: Project, test: Test): number {
  if (test.outcome === "failed" || test.outcome === "no-result") return test.outcome === "failed" ? 0 : 1;
  const [worst] = project.findingsOn(test);
  if (worst) return worst.level === "block" ? 2 : 3;
  if (test.flaky) return 4;
  if (test.reason) return test.checked === "excused" ? 6 : 5;
  return test.outcome === "skipped" ? 8 : 7;
}

function columnsOf(project: Project): Column<Test>[] {
  const number = (title: string, order: (test: Test) => number | null | undefined, text = figure): Column<Test> => ({
    title,
    order,
    look: "num wide",
    descending: true,
    cell(test) {
      const value = test.outcome === "skipped" ? undefined : order(test);
      return typeof value === "number" ? text(value) : <Nothing />;
    },
  });
  return [
    {
      title: "Outcome",
      look: "fit",
      order: (test) => concernOf(project, test),
      cell: (test) =>
        test.checked === "flagged" ? (
          <span class="tag warn" title={STANDING_WORDS.flagged.meaning}>
            Flagged
          </span>
        ) : (
          <OutcomeTag outcome={test.outcome} />
        ),
    },
    {
      title: "Test",
      order: (test) => test.name,
      cell: (test) => (
        <div class="what">
          <TestLink test={test} row />
          {project.findingsOn(test).map((finding) => (
            <span key={finding.id} class={`tag ${finding.tone}`}>
              {finding.title}
            </span>
          ))}
          <TestTags test={test} />
          {test.reason && <span class="muted">{test.reason}</span>}
        </div>
      ),
    },
    {
      title: "File",
      look: "wide file-cell",
      order: (test) => test.file,
      cell: (test) => <span class="place">{placeText(test)}</span>,
    },
    number("Assertions", (test) => test.assertions),
    number("Entered", (test) => (test.entered === null ? null : unpack(test.entered).length)),
    number(
      "Time",
      (test) => test.milliseconds,
      (milliseconds) => (milliseconds < 1 ? "<1 ms" : durationText(milliseconds * 1000)),
    ),
    { title: "Mark", untitled: true, look: "num", cell: (test) => <MarkButton target={{ kind: "test", test }} /> },
  ];
}

/** What a standing comes from: an exception, a missing fact, or else the test's findings. */
function causesOf(project: Project, test: Test, standing: Standing | undefined): [value: string, label: string][] {
  const { excuse, reason = "" } = test;
  if (standing === "excused" && excuse) return [[excuse, excuse]];
  if (standing === "not-checked") return [[reason, reason]];
  return project.findingsOn(test).map(({ code, title }) => [code, title]);
}

function causeChoices(project: Project, tests: Test[], standing: Standing | undefined): Choice<Test>[] {
  const causes = tests.flatMap((test) =>
    causesOf(project, test, standing).map(([value, label]) => ({ value, label, test })),
  );
  return [...groupBy(causes, ({ value }) => value)].map(([value, group]) => {
    const those = new Set(group.map(({ test }) => test));
    return { value, label: group[0].label, keeps: (test: Test) => those.has(test) };
  });
}

export const testsView: View = (project, { query: { q, show, why, sort = "outcome" } }) => {
  const choices: Choice<Test>[] = [
    ALL,
    ...OUTCOMES.map((value) => ({ value, label: OUTCOME_WORDS[value], keeps: (test: Test) => test.outcome === value })),
    ...STANDINGS.map((value) => ({
      value,
      label: STANDING_WORDS[value].title,
      keeps: (test: Test) => test.checked === value,
    })),
    {
      value: "advice",
      label: "With advice",
      keeps: (test) => test.checked !== "flagged" && project.findingsOn(test).some(({ label }) => label === "Advises"),
    },
    { value: "flaky", label: "Flaky", keeps: (test) => test.flaky === true },
    { value: "smoke", label: "Smoke tests", keeps: (test) => test.smoke === true },
    { value: "traced", label: "Traced", keeps: (test) => test.traced === true },
  ];
  const chosen = chosenOf(choices, show);
  const matches = matcher(q);
  const matching = project.tests.filter((test) => matches(test.name, test.file, test.project, test.reason));
  const standing = STANDINGS.find((each) => each === show);
  const kept = matching.filter(chosen.keeps);
  const causes = [ALL, ...causeChoices(project, show ? project.tests.filter(chosen.keeps) : [], standing)];
  const cause = chosenOf(causes, why);
  const about = standing
    ? STANDING_WORDS[standing].meaning
    : show === "smoke"
      ? "A smoke test asserts nothing, but enters a function that can throw."
      : counted(kept.length, "test");
  return (
    <>
      <Head title="Tests" about={about} />
      <div class="card">
        <Toolbar what="tests" filter={q}>
          <Chips name="show" choices={choices} chosen={chosen} rows={matching} />
        </Toolbar>
        {causes.length > 1 && (
          <div class="toolbar">
            <Chips name="why" choices={causes} chosen={cause} rows={kept} />
          </div>
        )}
        <Table
          rows={kept.filter(cause.keeps)}
          columns={columnsOf(project)}
          sort={sort}
          empty={project.tests.length > 0 ? undefined : "This evidence names no tests."}
        />
      </div>
    </>
  );
};
