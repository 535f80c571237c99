// The diff of a change, below the first page's answers. Only the files that are open are unpacked and drawn.
import type { VNode } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { has, pack, unpack } from "../../../src/model/int-set.ts";
import type { ShownDiff, ShownFile } from "../../../src/render/shown-diff.ts";
import { loadChunk } from "../../data/chunks.ts";
import type { OpenText } from "../../data/project.ts";
import { usePaged } from "../../parts/paged.tsx";
import { ALL, Chips, type Choice, chosenOf, matcher } from "../../parts/toolbar.tsx";
import { setQuery } from "../../router.ts";
import { reveal } from "../../visit/hold.ts";
import type { View, ViewProps } from "../view.tsx";
import { ChangedFileCard } from "./changed-file.tsx";
import { Review } from "./review.tsx";
import { OtherTests } from "./tried-tests.tsx";

/** What is open on arrival. The rest is a click away. */
const OPEN_FILES = 20;
const OPEN_ROWS = 1500;
const LISTED = 300;
const GENERATED = /(^|\/)([^/]*[.-]lock(\.\w+)?|go\.sum|proofline\.judgments\.json)$|\.(min\.\w+|map)$/;

const hasGaps = ({ gaps }: ShownFile): boolean => gaps.unrun + gaps.untaken + gaps.survived > 0;

const CHOICES: Choice<ShownFile>[] = [
  ALL,
  { value: "gaps", label: "With gaps", keeps: hasGaps },
  { value: "product", label: "Product code", keeps: ({ role }) => role === "product" },
  { value: "test", label: "Tests", keeps: ({ role }) => role === "test" },
  { value: "other", label: "Other", keeps: ({ role }) => role === "other" },
  { value: "omitted", label: "Not shown", keeps: ({ omitted }) => omitted !== undefined },
];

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

function revealPlace(file: string | undefined, line: string | undefined): void {
  const card = [...document.querySelectorAll<HTMLElement>(".changed-file")].find(
    ({ dataset }) => dataset.path === file,
  );
  const place = card?.querySelector(`[data-line="${Number(line)}"]`) ?? card;
  if (place) reveal(place);
}

interface Props extends ViewProps {
  diff: ShownDiff;
  files: ShownFile[];
  /** Of the open files. */
  texts: Map<string, OpenText | undefined>;
}

function Changes({ project, route, diff, files, texts }: Props): VNode {
  const { file: chosen, line, q, show, find, open = "", folded = "" } = route.query;
  const [listed, more] = usePaged(files, Math.max(LISTED, files.findIndex(({ path }) => path === chosen) + 1), "files");
  // The query holds the files that the reader opened or folded, by their index.
  function setOpen(path: string, isOpen: boolean): void {
    const index = diff.files.findIndex((file) => file.path === path);
    const including = (set: string, isIn: boolean): string =>
      pack([...unpack(set).filter((each) => each !== index), ...(isIn ? [index] : [])]);
    const unchosen = path === chosen && !isOpen && { file: undefined, line: undefined };
    setQuery({ open: including(open, isOpen), folded: including(folded, !isOpen), ...unchosen });
  }
  useLayoutEffect(() => revealPlace(chosen, line), []);
  useEffect(() => {
    // A file that a link opened stays open when a line of another is selected.
    const index = diff.files.findIndex(({ path }) => path === chosen);
    if (chosen !== undefined && index !== -1 && !has(open, index)) setOpen(chosen, true);
  }, [chosen]);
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
      {diff.signsOnly && (
        <p class="card notice">The source is left out, so the diff has only the numbers of its lines.</p>
      )}
      {listed.map((file) => (
        <ChangedFileCard
          key={file.path}
          {...{ project, diff, file }}
          {...(file.path === chosen && { line: Number(line), filter: q })}
          text={texts.get(file.path)}
          isOpen={texts.has(file.path)}
          toggle={() => setOpen(file.path, !texts.has(file.path))}
        />
      ))}
      {files.length === 0 && (
        <p class="card empty">
          {diff.files.length > 0 ? "Nothing matches." : `No file of this project differs from ${diff.base}.`}
        </p>
      )}
      {more}
      {!show && !find && <OtherTests project={project} diff={diff} />}
      <Review project={project} diff={diff} />
    </div>
  );
}

export const changeView: View = async (project, route) => {
  const diff = await loadChunk("diff");
  const { file: chosen, show, find, open: opened = "", folded = "" } = route.query;
  const matches = matcher(find);
  const { keeps } = chosenOf(CHOICES, show);
  const files = diff.files
    .filter((file) => keeps(file) && matches(file.path, file.from, ...file.functions.map(({ name }) => name)))
    .sort((a, b) => Number(hasGaps(b)) - Number(hasGaps(a)));
  const pathsIn = (set: string): (string | undefined)[] => unpack(set).map((index) => diff.files[index]?.path);
  const wanted = new Set([chosen, ...pathsIn(opened)]);
  const unwanted = new Set(pathsIn(folded));
  const atFirst = openAtFirst(files);
  const open = files.filter(({ path }) => wanted.has(path) || (atFirst.has(path) && !unwanted.has(path)));
  const texts = new Map(await Promise.all(open.map(async ({ path }) => [path, await project.text(path)] as const)));
  return <Changes {...{ project, route, diff, files, texts }} />;
};
