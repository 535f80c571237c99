// The diff of a change, below the first page's answers. Only the files that are open are unpacked and drawn.
import type { VNode } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import type { ShownDiff, ShownFile } from "../../../src/render/shown-diff.ts";
import { loadChunk } from "../../data/chunks.ts";
import type { OpenText } from "../../data/project.ts";
import { usePaged } from "../../parts/paged.tsx";
import { ALL, Chips, type Choice, chosenOf, matcher } from "../../parts/toolbar.tsx";
import { setQuery } from "../../router.ts";
import type { View, ViewProps } from "../view.tsx";
import { ChangedFileCard } from "./changed-file.tsx";
import { Review } from "./review.tsx";

/** What is open on arrival. The rest is a click away. */
const OPEN_FILES = 20;
const OPEN_ROWS = 1500;
const LISTED = 300;
const GENERATED = /(^|\/)([^/]*[.-]lock(\.\w+)?|go\.sum)$|\.(min\.\w+|map)$/;

const hasGaps = ({ gaps }: ShownFile): boolean => gaps.unrun + gaps.untaken + gaps.survived > 0;

const CHOICES: Choice<ShownFile>[] = [
  ALL,
  { value: "gaps", label: "With gaps", keeps: hasGaps },
  { value: "product", label: "Product code", keeps: ({ role }) => role === "product" },
  { value: "test", label: "Tests", keeps: ({ role }) => role === "test" },
  { value: "other", label: "Other", keeps: ({ role }) => role === "other" },
  { value: "omitted", label: "Not shown", keeps: ({ omitted }) => omitted !== undefined },
];

/** The files that the reader opened or folded. It outlives a visit, so Back finds them as they were. */
const toggled = new Map<string, boolean>();

function openAtFirst(files: ShownFile[]): Set<string> {
  const open = new Set<string>();
  let room = OPEN_ROWS;
  for (const { path, hunks, status, role } of files) {
    const rows = hunks.reduce((sum, { lines }) => sum + lines.length, 0);
    // A deleted test is the reviewer's business; deleted code is known by its name.
    const isBulk = GENERATED.test(path) || (status === "removed" && role !== "test" && rows > 40);
    if (isBulk || rows > room || open.size === OPEN_FILES) continue;
    open.add(path);
    room -= rows;
  }
  return open;
}

function reveal(file: string | undefined, line: string | undefined): void {
  const card = [...document.querySelectorAll<HTMLElement>(".changed-file")].find(
    ({ dataset }) => dataset.path === file,
  );
  const place = card?.querySelector(`[data-line="${Number(line)}"]`) ?? card;
  if (place) scrollBy(0, place.getBoundingClientRect().top - (place === card ? 70 : innerHeight * 0.3));
}

interface Props extends ViewProps {
  diff: ShownDiff;
  files: ShownFile[];
  /** Of the open files. */
  texts: Map<string, OpenText | undefined>;
}

function Changes({ project, route, diff, files, texts }: Props): VNode {
  const { file: chosen, line, q, show, find } = route.query;
  const [listed, more] = usePaged(files, Math.max(LISTED, files.findIndex(({ path }) => path === chosen) + 1));
  useLayoutEffect(() => reveal(chosen, line), []);
  useEffect(() => {
    // A link to where the address already points fires no event.
    const onClick = ({ target }: MouseEvent): void => {
      if ((target as Element).closest("a")?.href === location.href) reveal(chosen, line);
    };
    addEventListener("click", onClick);
    return () => removeEventListener("click", onClick);
  }, [chosen, line]);
  function toggle(path: string): void {
    toggled.set(path, !texts.has(path));
    setQuery(path === chosen ? { file: undefined, line: undefined } : {});
  }
  return (
    <div class="stack changes">
      <div class="changes-head">
        <h2>The diff</h2>
        {diff.files.length > 3 && (
          <div class="toolbar">
            <input
              class="field"
              type="search"
              aria-label="Filter files and functions"
              placeholder="Filter files and functions"
              spellcheck={false}
              value={find ?? ""}
              onInput={(event) => setQuery({ find: event.currentTarget.value })}
            />
            <Chips name="show" choices={CHOICES} chosen={chosenOf(CHOICES, show)} rows={diff.files} />
          </div>
        )}
        <p class="muted">
          {project.perTest && "The shaded number is how many tests ran a line. Select the line to see them. "}A flag
          marks anything.
        </p>
      </div>
      {listed.map((file) => (
        <ChangedFileCard
          key={file.path}
          {...{ project, diff, file }}
          {...(file.path === chosen && { line: Number(line), filter: q })}
          text={texts.get(file.path)}
          isOpen={texts.has(file.path)}
          toggle={() => toggle(file.path)}
        />
      ))}
      {files.length === 0 && (
        <p class="card empty">
          {diff.files.length > 0 ? "Nothing matches." : `No file of this project differs from ${diff.base}.`}
        </p>
      )}
      {more}
      <Review project={project} diff={diff} />
    </div>
  );
}

export const changeView: View = async (project, route) => {
  const diff = await loadChunk("diff");
  const { file: chosen, show, find } = route.query;
  const matches = matcher(find);
  const { keeps } = chosenOf(CHOICES, show);
  const files = diff.files
    .filter((file) => keeps(file) && matches(file.path, file.from, ...file.functions.map(({ name }) => name)))
    .sort((a, b) => Number(hasGaps(b)) - Number(hasGaps(a)));
  if (chosen !== undefined) toggled.set(chosen, true);
  const atFirst = openAtFirst(files);
  const open = files.filter(({ path }) => toggled.get(path) ?? atFirst.has(path));
  const texts = new Map(await Promise.all(open.map(async ({ path }) => [path, await project.text(path)] as const)));
  return <Changes {...{ project, route, diff, files, texts }} />;
};
