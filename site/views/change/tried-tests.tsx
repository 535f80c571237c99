// New and edited tests, each with its result on the old code and on the new.
import type { VNode } from "preact";
import type { WrittenTest } from "../../../src/model/change.ts";
import { NO_NEW_TEST, ON_OLD_CODE } from "../../../src/render/diff-words.ts";
import { linkToFile } from "../../../src/render/links.ts";
import { counted } from "../../../src/render/numbers.ts";
import type { ChangedFunction, ShownDiff, TriedTest } from "../../../src/render/shown-diff.ts";
import { testTitle, withoutColours } from "../../../src/render/wording.ts";
import type { Project } from "../../data/project.ts";
import { MarkButton } from "../../marks/mark-button.tsx";
import { TestLink } from "../../parts/labels.tsx";
import { usePaged } from "../../parts/paged.tsx";
import { functionSummary } from "../line-panel.tsx";
import { Card } from "../view.tsx";

const SHOWN = 6;
/** To fail on the old code is what a new test is for, so it is drawn as good. */
const TONES: Partial<Record<WrittenTest["atBase"], string>> = { red: "good", "not-checked": "lost" };

function TriedRow({ project, tried }: { project: Project; tried: TriedTest }): VNode {
  const test = project.tests[tried.index ?? -1];
  const [finding] = test ? project.findingsOn(test) : [];
  const why = withoutColours(tried.failure?.message ?? "").split("\n", 1)[0];
  return (
    <tr>
      <td>
        {test ? <TestLink test={test} /> : testTitle(tried.name)}{" "}
        {tried.kind && <span class="count">{tried.kind}</span>}{" "}
        {finding && <span class={`tag ${finding.tone}`}>{finding.title}</span>}
      </td>
      <td>
        <span class={`tag ${TONES[tried.atBase] ?? ""}`} title={why}>
          {ON_OLD_CODE[tried.atBase]}
        </span>
      </td>
      <td>{tried.fails ? <span class="tag bad">fails</span> : <span class="tag good">passes</span>}</td>
      <td>{test && <MarkButton target={{ kind: "test", test }} />}</td>
    </tr>
  );
}

export function TriedTests({ project, tests, name }: { project: Project; tests: TriedTest[]; name: string }): VNode {
  const [shown, more] = usePaged(tests, SHOWN, `tests of ${name}`);
  return (
    <>
      <table class="tried">
        <thead>
          <tr>
            <th scope="col">
              {tests.some(({ fails }) => fails) ? "Failing, new or edited test" : "New or edited test"}
            </th>
            <th scope="col">Old code</th>
            <th scope="col">New code</th>
            <td />
          </tr>
        </thead>
        <tbody>
          {shown.map((tried, at) => (
            <TriedRow key={at} project={project} tried={tried} />
          ))}
        </tbody>
      </table>
      {more}
    </>
  );
}

export function FunctionTests({
  project,
  diff,
  path,
  changed,
}: {
  project: Project;
  diff: ShownDiff;
  path: string;
  changed: ChangedFunction;
}): VNode {
  const facts = project.functionsIn(path).find(({ name, line }) => name === changed.name && line === changed.line);
  const tests = changed.tests?.flatMap((at) => diff.tests[at] ?? []);
  return (
    <>
      <div class="panel-head">
        <h4>
          <a class="mono" href={linkToFile(path, changed.line)}>
            {changed.name}
          </a>
        </h4>
        {facts && <MarkButton target={{ kind: "function", function: facts }} />}
      </div>
      {facts && <p class="muted">{functionSummary(facts)}</p>}
      {tests && tests.length > 0 ? (
        <TriedTests project={project} tests={tests} name={`${path}:${changed.line}`} />
      ) : !tests || facts?.state === "collection-failed" ? (
        <p class="muted">Which tests entered it is not known.</p>
      ) : (
        diff.crossed && (
          <p class="untested">
            {facts?.tests ? `${NO_NEW_TEST} ${counted(facts.tests, "other test")} did.` : "No test entered it."}
          </p>
        )
      )}
    </>
  );
}

/** Those that stand beside no changed function. */
export function OtherTests({ project, diff }: { project: Project; diff: ShownDiff }): VNode | null {
  const functions = diff.files.flatMap((file) => file.functions);
  const placed = new Set(functions.flatMap(({ tests }) => tests ?? []));
  // Where no function changed, entering none is no news, and a test's own file lists it.
  const listed = new Set(
    diff.files.flatMap(({ path, hunks }) => (functions.length === 0 && hunks.length > 0 ? path : [])),
  );
  const tests = diff.tests.filter(({ file, fails }, at) => !fails && !placed.has(at) && !listed.has(file));
  if (tests.length === 0) return null;
  return (
    <Card title="Other new or edited tests" aside="None is known to have entered a changed function">
      <div class="card-body">
        <TriedTests project={project} tests={tests} name="no function" />
      </div>
    </Card>
  );
}
