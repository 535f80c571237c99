import type { VNode } from "preact";
import { CONTACT_WORDS } from "../../src/model/contact-words.ts";
import { unpack } from "../../src/model/int-set.ts";
import { groupBy } from "../../src/model/lists.ts";
import type { FunctionReport } from "../../src/model/report.ts";
import type { Check, Contact } from "../../src/model/test-evidence.ts";
import type { TestDetail } from "../../src/render/chunks.ts";
import { blockEnd } from "../../src/render/fingerprint.ts";
import { linkTo, linkToFile } from "../../src/render/links.ts";
import { counted, figure } from "../../src/render/numbers.ts";
import { numberedName, STANDING_WORDS, testTitle } from "../../src/render/wording.ts";
import { durationText } from "../data/call-tree.ts";
import type { OpenText, Project, Test } from "../data/project.ts";
import { MarkButton } from "../marks/mark-button.tsx";
import { testKey } from "../marks/subjects.ts";
import { Excerpt, linesBetween, type Remark } from "../parts/code.tsx";
import { OutcomeTag, PlaceLink } from "../parts/labels.tsx";
import { usePaged } from "../parts/paged.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { Failure, TimeoutPath } from "./failure.tsx";
import { FindingNotices, LesserFindings } from "./findings.tsx";
import { TestTags } from "./tests.tsx";
import { TraceCards } from "./trace.tsx";
import { Absent, Card, Head, type View } from "./view.tsx";

const LONGEST_EXCERPT = 120;

/** These mean that it may have run more than is listed. The others only explain an empty list. */
const OUT_OF_SIGHT: Contact[] = ["child-process", "network", "ignored-code"];

function CheckTag({ check }: { check: Check }): VNode | null {
  if (check.swallowed) return <span class="tag bad">Failed, and was caught</span>;
  if (check.compares === "values") return check.weak ? <span class="tag">Asks only for existence or type</span> : null;
  return (
    <span class="tag warn">{check.compares === "itself" ? "Compares a value with itself" : "Compares literals"}</span>
  );
}

function Assertions({ test, checks }: { test: Test; checks: Check[] }): VNode {
  const columns: Column<Check>[] = [
    {
      title: "Assertion",
      cell: (check) => (
        <div class="what">
          {check.text ? <code>{check.text}</code> : <span class="muted">Its text is left out</span>}
          <CheckTag check={check} />
          {check.file !== test.file && <PlaceLink file={check.file} line={check.line} />}
        </div>
      ),
    },
    { title: "Where", look: "num", cell: ({ file, line }) => <a href={linkToFile(file, line)}>line {line}</a> },
    { title: "Ran", look: "num", cell: ({ count }) => `${figure(count)}×` },
  ];
  const words =
    test.assertions === null
      ? "The evidence does not show its assertions."
      : test.assertions === 0
        ? "It executed no assertion."
        : "They ran inside a library.";
  return (
    <Card title="Assertions" aside={test.assertions === null ? undefined : `${figure(test.assertions)} executed`}>
      {checks.length > 0 ? <Table rows={checks} columns={columns} size={20} /> : <p class="card-body muted">{words}</p>}
    </Card>
  );
}

function WhatItRan({ project, test, detail }: { project: Project; test: Test; detail?: TestDetail }): VNode {
  const entered = unpack(test.entered ?? "").flatMap((index) => project.functions[index] ?? []);
  const owned = project.functions[test.owns ?? -1];
  const isOwn = (each: FunctionReport): boolean => each.owners.includes(test.file);
  const [files, more] = usePaged(
    [
      ...groupBy(
        entered.toSorted((a, b) => Number(isOwn(b)) - Number(isOwn(a))),
        (each) => each.file,
      ),
    ],
    20,
    "entered",
  );
  const by = testKey(test);
  const seen = test.entered !== null && test.outcome !== "no-result" && test.outcome !== "skipped";
  const sentences = [
    entered.length === 0 &&
      (seen
        ? "It entered no product function."
        : test.outcome === "skipped"
          ? "It was skipped."
          : "The evidence does not say what it ran."),
    ...(detail?.contacts ?? [])
      .filter((contact) => entered.length === 0 || OUT_OF_SIGHT.includes(contact))
      .map((contact) => `It ${CONTACT_WORDS[contact]}.`),
    ...(detail?.leaks ?? []).map((leak) => `It left behind ${leak}.`),
  ].filter(Boolean);
  return (
    <Card title="What it ran" aside={entered.length > 0 && counted(entered.length, "function")}>
      {(sentences.length > 0 || owned) && (
        <p class="card-body muted">
          {owned && (
            <>
              Its file owns{" "}
              <a class="mono" href={linkToFile(owned.file, owned.line)}>
                {owned.name}
              </a>
              {!seen ? ". " : entered.includes(owned) ? ", which it entered. " : ", which it was not seen to enter. "}
            </>
          )}
          {sentences.join(" ")}
        </p>
      )}
      {files.map(([file, functions]) => (
        <div key={file} class="entered">
          <a class="place" data-row href={linkTo("file", file, { by })}>
            {file}
          </a>
          <ul>
            {functions.map((each) => (
              <li key={`${each.line} ${each.name}`}>
                <a class={`mono ${isOwn(each) ? "own" : ""}`} href={linkTo("file", file, { by, line: each.line })}>
                  <span class={`key is-${isOwn(each) ? "owner" : "stranger"}`} /> {each.name}
                </a>
              </li>
            ))}
          </ul>
        </div>
      ))}
      {more}
    </Card>
  );
}

function StandingNotice({ test: { checked, code, reason } }: { test: Test }): VNode | null {
  if (!checked || !reason) return null;
  return (
    <p class="card card-body">
      <strong>{STANDING_WORDS[checked].title}</strong>
      {code && (
        <>
          {" "}
          {checked === "excused" ? "from" : "for"} <code>{code}</code>
        </>
      )}
      . {reason}
    </p>
  );
}

function ownLines({ line, endLine }: Test, text: OpenText | undefined): number[] {
  if (!text?.lines || line === undefined) return [];
  return linesBetween(text, line, Math.min(endLine ?? blockEnd(text.lines, line), line + LONGEST_EXCERPT));
}

function ItsSource({ test, text, detail }: { test: Test; text?: OpenText; detail?: TestDetail }): VNode | null {
  const lines = ownLines(test, text);
  if (!text || lines.length === 0) return null;
  const remark = (line: number): Remark | undefined => {
    const at = detail?.error?.at;
    if (at?.file === test.file && at.line === line)
      return { look: "failing", flag: <span class="tag bad">Failed here</span> };
    const check = detail?.checks.find((each) => each.file === test.file && each.line === line);
    if (check?.swallowed) return { look: "failing", flag: <CheckTag check={check} /> };
    if (detail?.unreached?.includes(line))
      return { look: "is-missed", flag: <span class="tag warn">Did not run</span> };
    return check && { look: "asserts", flag: <span class="count">ran {figure(check.count)}×</span> };
  };
  return (
    <Card title="The test">
      <Excerpt text={text} lines={lines} remark={remark} />
    </Card>
  );
}

export const testView: View = async (project, { path, query }) => {
  const test = project.test({
    file: path,
    name: query.name ?? "",
    project: query.project,
    repeat: Number(query.repeat ?? 0),
  });
  if (!test) {
    // `verify` names tests that were removed.
    const findings = project.findingsOn({ file: path, name: query.name ?? "" });
    if (findings.length === 0)
      return (
        <Absent>
          {path} has no test named “{query.name}” here.
        </Absent>
      );
    return (
      <>
        <Head title={query.name} about={`Not in this run of ${path}`} />
        <FindingNotices findings={findings} />
      </>
    );
  }
  const text = await project.text(test.file);
  const detail = text?.tests?.[test.index];
  const places = [...(detail?.timeout?.path ?? []), ...(detail?.error?.at ? [detail.error.at] : [])];
  const texts = new Map(await Promise.all(places.map(async ({ file }) => [file, await project.text(file)] as const)));
  const at = detail?.error?.at;
  const failsInside = at?.file === test.file && ownLines(test, text).includes(at.line);
  const lesser = project.allFindings.filter(
    (each) => each.outranked && each.file === test.file && each.test === test.name && each.repeat === test.repeat,
  );
  const cut = test.name.lastIndexOf(" > ");
  const about = (
    <>
      <OutcomeTag outcome={test.outcome} />
      {(test.checked === "clear" || test.checked === "flagged") && (
        <span class={`tag ${test.checked === "clear" ? "good" : "warn"}`} title={STANDING_WORDS[test.checked].meaning}>
          {STANDING_WORDS[test.checked].title}
        </span>
      )}
      <TestTags test={test} />
      {detail?.expectedFailure && <span class="tag">Expected to fail</span>}
      <PlaceLink file={test.file} line={test.line} />
      {test.project && <span>{test.project}</span>}
      {test.milliseconds !== undefined && <span>{durationText(test.milliseconds * 1000)}</span>}
    </>
  );
  return (
    <>
      <Head
        title={
          cut === -1 ? (
            testTitle(test.name, test.repeat)
          ) : (
            <>
              <span class="muted suite">{test.name.slice(0, cut + 3)}</span>
              {numberedName(test.name.slice(cut + 3), test.repeat)}
            </>
          )
        }
        about={about}
      >
        <MarkButton target={{ kind: "test", test }} worded />
      </Head>
      <div class="stack">
        <FindingNotices findings={project.findingsOn(test)} />
        <LesserFindings findings={lesser}>
          <FindingNotices findings={lesser} />
        </LesserFindings>
        <StandingNotice test={test} />
        {detail?.error && <Failure error={detail.error} texts={texts} excerpt={!failsInside} />}
        {detail?.timeout && <TimeoutPath timeout={detail.timeout} texts={texts} />}
        <div class="columns">
          <div class="stack">
            <ItsSource test={test} text={text} detail={detail} />
            <Assertions test={test} checks={detail?.checks ?? []} />
          </div>
          <div class="stack">
            <WhatItRan project={project} test={test} detail={detail} />
          </div>
        </div>
        {detail?.trace && <TraceCards trace={detail.trace} />}
      </div>
    </>
  );
};
