// A whole file, line by line. One line at a time is selected, by pointer or by key.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { counted } from "../../src/render/numbers.ts";
import { type Branches, isGap, LINE_WORDS, type LineFact, lineLook } from "../data/line-facts.ts";
import type { OpenText } from "../data/project.ts";
import { isShortcut } from "../keys.ts";
import { coloured, spansOf } from "../parts/code.tsx";
import { setQuery } from "../router.ts";
import { reveal } from "../visit/hold.ts";

/** A block is coloured only once it is near the screen, and laid out only while it is. */
const BLOCK = 80;

export interface Listing {
  text: OpenText;
  /** The lines to show. Without the source, those are the coverable ones. */
  lines: number[];
  facts: Map<number, LineFact>;
  partial: Map<number, Branches>;
  /** Shown above a line, and beside it. */
  lens(line: number): ComponentChildren;
  flags(line: number): ComponentChildren;
  /** Where given, these lines stand out. */
  traced?: ReadonlySet<number>;
}

const GUTTER_WORDS = { loading: "load", covered: "", missed: "0", "not-run": "", "collection-failed": "?" };

function gutterText({ kind, tests }: LineFact): string {
  if (kind !== "owner" && kind !== "stranger") return GUTTER_WORDS[kind];
  return tests < 1000 ? `${tests}` : `${(Math.floor(tests / 100) / 10).toFixed(tests < 10_000 ? 1 : 0)}k`;
}

function gutterTitle({ kind, tests }: LineFact): string {
  return tests > 0 ? `${counted(tests, "test")} ran it. ${LINE_WORDS[kind].meaning}` : LINE_WORDS[kind].meaning;
}

/** What stands for a line whose text is left out. */
function factText({ kind, tests }: LineFact): string {
  if (kind === "owner") return `Run by ${counted(tests, "test")}, with its owner`;
  return kind === "stranger" ? `Run by ${counted(tests, "test")}` : LINE_WORDS[kind].title;
}

function Block({ listing, start, selected }: { listing: Listing; start: number; selected?: number }): VNode {
  const { text, facts, partial, lens, flags, traced } = listing;
  const lines = listing.lines.slice(start, start + BLOCK);
  const here = selected !== undefined && lines.includes(selected) ? selected : undefined;
  const element = useRef<HTMLDivElement>(null);
  const [near, setNear] = useState(start === 0 || here !== undefined);
  useEffect(() => {
    const observer = new IntersectionObserver((seen) => seen.some((each) => each.isIntersecting) && setNear(true), {
      rootMargin: "1200px",
    });
    observer.observe(element.current as Element);
    return () => observer.disconnect();
  }, []);
  const rows = useMemo(
    () =>
      lines.map((line) => {
        const fact = facts.get(line);
        const above = lens(line);
        const beside = flags(line);
        const plain = text.lines
          ? text.lines[line - 1]
          : fact
            ? factText(fact)
            : above
              ? "The function starts"
              : "Part of a statement";
        const look = `line ${lineLook({ byLine: facts, partial }, line)} ${traced?.has(line) ? "traced" : ""}`;
        return (
          // biome-ignore lint/a11y/useFocusableInteractive: the list keeps the focus, and names its active line
          <div key={line} id={`L${line}`} role="option" aria-selected={line === here}>
            {above && <div class="lens">{above}</div>}
            <div class={look}>
              <span class="number">{text.lines ? line : `Line ${line}`}</span>
              <span class="gutter" title={fact && gutterTitle(fact)}>
                {fact && text.lines && gutterText(fact)}
              </span>
              <span class="text">{near && text.lines ? coloured(spansOf(text)[line - 1]) : plain}</span>
              {beside && <span class="flags">{beside}</span>}
            </div>
          </div>
        );
      }),
    [listing, here, near],
  );
  return (
    <div ref={element} class="block" style={{ "--lines": lines.length }}>
      {rows}
    </div>
  );
}

/** The first line of the next or the previous run of lines that did not run, or not all of, going round at the ends. */
export function nextGap({ facts, partial }: Listing, from: number | undefined, step: 1 | -1): number | undefined {
  const all = [...new Set([...facts.keys(), ...partial.keys()])].sort((a, b) => a - b);
  const starts = all.filter((line, index) => {
    const before = all[index - 1] ?? 0;
    // Lines missed just below an untaken branch are the same gap.
    return (
      partial.has(line) ||
      (isGap(facts.get(line)) && !isGap(facts.get(before)) && !(before === line - 1 && partial.has(before)))
    );
  });
  return step === 1
    ? (starts.find((line) => line > (from ?? 0)) ?? starts[0])
    : (starts.findLast((line) => line < (from ?? 0)) ?? starts.at(-1));
}

export function Source({ listing, selected }: { listing: Listing; selected?: number }): VNode {
  const { lines } = listing;
  const neighbour = (step: number): number | undefined =>
    lines[lines.indexOf(selected ?? -1) + step] ?? selected ?? lines[0];
  const moves: Record<string, () => number | undefined> = {
    j: () => neighbour(1),
    k: () => neighbour(-1),
    n: () => nextGap(listing, selected, 1) ?? selected,
    p: () => nextGap(listing, selected, -1) ?? selected,
    Escape: () => undefined,
  };
  const move = (event: KeyboardEvent, key: string): void => {
    if (!moves[key]) return;
    event.preventDefault();
    setQuery({ line: moves[key]() });
  };
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): unknown => isShortcut(event) && move(event, event.key);
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  });
  useLayoutEffect(() => {
    const line = document.getElementById(`L${selected}`);
    const { top = 0, bottom = 0 } = line?.getBoundingClientRect() ?? {};
    // On a narrow screen the panel covers the lower half.
    const floor = innerWidth > 900 ? innerHeight - 40 : innerHeight * 0.5;
    if (line && (top < 110 || bottom > floor)) reveal(line);
  }, [selected]);
  const onClick = ({ target }: MouseEvent): void => {
    const line = Number((target as Element).closest("[role=option]")?.id.slice(1));
    if (line && getSelection()?.isCollapsed !== false) setQuery({ line: line === selected ? undefined : line });
  };
  return (
    <div
      class={`code source ${listing.traced ? "tracing" : ""} ${listing.text.lines ? "" : "bare"}`}
      role="listbox"
      tabIndex={0}
      aria-label={`Lines of ${listing.text.path}`}
      aria-activedescendant={selected === undefined ? undefined : `L${selected}`}
      onClick={onClick}
      onKeyDown={(event) => move(event, { ArrowDown: "j", ArrowUp: "k" }[event.key] ?? "")}
    >
      {Array.from({ length: Math.ceil(lines.length / BLOCK) }, (_, index) => (
        <Block key={index} listing={listing} start={index * BLOCK} selected={selected} />
      ))}
    </div>
  );
}
