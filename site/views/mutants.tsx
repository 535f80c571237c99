import type { VNode } from "preact";
import { killRate } from "../../src/analyse/kill-rate.ts";
import { tellingSurvivors } from "../../src/analyse/queries/survivors.ts";
import { groupBy } from "../../src/model/lists.ts";
import { WEAKNESS_TITLES } from "../../src/model/weakness.ts";
import type { MutantStatus } from "../../src/model/words.ts";
import { linkTo } from "../../src/render/links.ts";
import { counted, figure, percentOf } from "../../src/render/numbers.ts";
import type { MutantRow, Project } from "../data/project.ts";
import { MUTANT_WORDS, MutantItem } from "../parts/mutant.tsx";
import { byPlace, OrderMenu, type Orders, ordered, orderOf } from "../parts/order.tsx";
import { usePaged } from "../parts/paged.tsx";
import { Chips, type Choice, chosenOf, matcher, Toolbar } from "../parts/toolbar.tsx";
import { Absent, Head, type View } from "./view.tsx";

const CHOICES: Choice<MutantRow>[] = (Object.keys(MUTANT_WORDS) as MutantStatus[]).map((status) => ({
  value: status === "survived" ? "" : status,
  label: MUTANT_WORDS[status][0],
  keeps: (mutant) => mutant.status === status,
}));

const ORDERS: Orders<MutantRow> = [
  { value: "", label: "By kind" },
  { value: "file", label: "By file", compare: byPlace },
];

function Group({ project, title, mutants }: { project: Project; title: string; mutants: MutantRow[] }): VNode {
  const [shown, more] = usePaged(mutants, 8, `${mutants[0]?.status} ${title}`);
  return (
    <div class="step">
      <h2>
        {title} <span class="count">{figure(mutants.length)}</span>
      </h2>
      <ul class="rows mutants">
        {shown.map((mutant) => (
          <MutantItem key={mutant.id} project={project} mutant={mutant} />
        ))}
      </ul>
      {more}
    </div>
  );
}

export const mutantsView: View = (project, { query: { q, status, weakness, sort } }) => {
  if (project.mutants.length === 0) return <Absent>It holds no mutants. The mutate command makes them.</Absent>;
  const chosen = chosenOf(CHOICES, status);
  const matches = matcher(q);
  const shown = new Set(tellingSurvivors(project.mutants));
  const listed = project.mutants.filter((each) => each.status !== "survived" || shown.has(each));
  const isMatch = (each: MutantRow): boolean => matches(each.file, each.function, each.operator);
  const matching = listed.filter(isMatch);
  const survivors = chosen.value === "";
  const order = orderOf(ORDERS, sort);
  const byFile = order.value === "file";
  const kindOf = (each: MutantRow): string => (survivors ? WEAKNESS_TITLES[each.weakness] : each.operator);
  const groups = [
    ...groupBy(ordered(matching.filter(chosen.keeps), order), (each) => (byFile ? each.file : kindOf(each))),
  ];
  // The weakness that a link asked for leads.
  const weight = (group: MutantRow[]): number =>
    survivors && group[0]?.weakness === weakness ? project.mutants.length + 1 : group.length;
  const rate = killRate(project.mutants);
  const errors = project.mutants.filter(({ status }) => status === "error").length;
  const folded = project.mutants.filter(isMatch).length - matching.length;
  return (
    <>
      <Head
        title="Mutants"
        about={`Tests noticed ${figure(rate.covered)} of ${counted(rate.total, "planted bug")} (${percentOf(rate)}).${errors > 0 ? ` ${figure(errors)} more could not be tried.` : ""} A survivor points at a test to write.`}
      >
        <div class="actions scripted">
          <a class="button" href={linkTo("functions", "", { sort: "by-any" })}>
            Kill rate by function
          </a>
          <a class="button" href={linkTo("marks")}>
            Export as a prompt
          </a>
        </div>
      </Head>
      <div class="card">
        <Toolbar what="mutants" filter={q}>
          <Chips name="status" choices={CHOICES} chosen={chosen} rows={project.mutants.filter(isMatch)} />
          <OrderMenu orders={ORDERS} chosen={order} />
        </Toolbar>
        {survivors && folded > 0 && (
          <p class="notice">One survivor is listed for each line, and the source shows the other {figure(folded)}.</p>
        )}
        {groups
          .sort(([, a], [, b]) => (byFile ? 0 : weight(b) - weight(a)))
          .map(([title, mutants]) => (
            <Group key={`${status} ${title}`} project={project} title={title} mutants={mutants} />
          ))}
        {groups.length === 0 && <p class="empty">{survivors && !q ? "No mutant survived." : "Nothing matches."}</p>}
      </div>
    </>
  );
};
