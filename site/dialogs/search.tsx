import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { FileRow } from "../../src/render/chunks.ts";
import { linkToFile, linkToTest, placeText } from "../../src/render/links.ts";
import { testTitle } from "../../src/render/wording.ts";
import type { Project } from "../data/project.ts";
import { Covered, OutcomeTag } from "../parts/labels.tsx";
import { matcher } from "../parts/toolbar.tsx";
import { closeDialog, Dialog } from "./dialog.tsx";

interface Hit {
  kind: string;
  name: string;
  place: string;
  href: string;
  /** How it fared, so that the right one of several can be chosen unopened. */
  status?: VNode;
}

const PER_KIND = 6;

function coveredOf(code?: Pick<FileRow, "state" | "lines">): VNode | undefined {
  return code && <Covered state={code.state} lines={code.lines} />;
}

function search(project: Project, query: string): Hit[] {
  const matches = matcher(query);
  const wanted = query.trim().toLowerCase();
  const rank = (name: string): number => (name.toLowerCase() === wanted ? 0 : matches(name) ? 1 + name.length : 1e6);
  function best<Item>(items: Item[], nameOf: (item: Item) => string, fileOf: (item: Item) => string): Item[] {
    const found = items
      .filter((item) => matches(nameOf(item), fileOf(item)))
      .map((item) => ({ item, rank: rank(nameOf(item)) }));
    return found
      .sort((a, b) => a.rank - b.rank)
      .slice(0, PER_KIND)
      .map(({ item }) => item);
  }
  const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
  const paths = [...project.files.map(({ path }) => path), ...project.testFiles.map(([path]) => path)];
  const hits = [
    ...best(paths, baseName, (path) => path).map((path) => ({
      kind: "File",
      name: baseName(path),
      place: path,
      href: linkToFile(path),
      status: coveredOf(project.file(path)),
    })),
    ...best(
      project.functions,
      (each) => each.name,
      (each) => each.file,
    ).map((each) => ({
      kind: "Function",
      name: each.name,
      place: placeText(each),
      href: linkToFile(each.file, each.line),
      status: coveredOf(each),
    })),
    ...best(
      project.tests,
      (each) => each.name,
      (each) => each.file,
    ).map((each) => ({
      kind: "Test",
      name: testTitle(each.name, each.repeat),
      place: each.file,
      href: linkToTest(each),
      status: <OutcomeTag outcome={each.outcome} />,
    })),
  ];
  return hits.sort((a, b) => Number(rank(a.name) > 0) - Number(rank(b.name) > 0));
}

export function SearchDialog({ project }: { project: Project }): VNode {
  const [query, setQuery] = useState("");
  const [chosen, setChosen] = useState(0);
  const hits = useMemo(() => (query.trim() ? search(project, query) : []), [project, query]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const hit = hits[chosen];
    if (!hit || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (step) {
      const next = (chosen + step + hits.length) % hits.length;
      setChosen(next);
      document.getElementById(`hit-${next}`)?.scrollIntoView({ block: "nearest" });
    } else {
      closeDialog();
      location.hash = hit.href;
    }
  };
  return (
    <Dialog title="Search" look="palette">
      <input
        class="field"
        data-first
        role="combobox"
        aria-label="Search files, functions and tests"
        aria-expanded={hits.length > 0}
        aria-controls="hits"
        aria-activedescendant={hits.length > 0 ? `hit-${chosen}` : undefined}
        placeholder="A file, function or test"
        spellcheck={false}
        value={query}
        onKeyDown={onKeyDown}
        onInput={(event) => {
          setQuery(event.currentTarget.value);
          setChosen(0);
        }}
      />
      <div id="hits" role="listbox" aria-label="Results" hidden={hits.length === 0}>
        {hits.map(({ kind, name, place, href, status }, index) => (
          <a
            key={href}
            id={`hit-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === chosen}
            href={href}
            onClick={closeDialog}
          >
            <span class="muted">{kind}</span>
            <span>
              {name} <span class="place">{place}</span>
            </span>
            {status}
          </a>
        ))}
      </div>
      {hits.length === 0 && query.trim() && <p class="empty">Nothing matches.</p>}
    </Dialog>
  );
}
