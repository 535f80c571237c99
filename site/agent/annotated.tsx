// A document whose passages take notes: a whole block by its button, or any words by selecting them.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Document, Note } from "../../src/agents/engine/person.ts";
import { Markdown } from "./markdown.tsx";

export type Place = NonNullable<Note["on"]>;

interface Props {
  document: Document;
  notes: Note[];
  onPick(place: Place): void;
  /** What goes under a passage, besides its notes. */
  under(passage: number): ComponentChildren;
}

/** Characters on each side of selected words, so that an agent can find them. */
const AROUND = 200;

function selectedIn(article: HTMLElement | null): Omit<Place, "document"> | undefined {
  const selection = getSelection();
  const quote = selection?.toString().trim();
  if (!selection || !quote || !article) return undefined;
  const range = selection.getRangeAt(0);
  // Words from another document would go to agents that must not see them.
  const beyond = range.cloneRange();
  beyond.setStartAfter(article);
  if (!article.contains(range.startContainer) || beyond.toString().trim() !== "") return undefined;
  const passage = [...article.querySelectorAll(".words")].findIndex((words) => range.intersectsNode(words));
  return passage === -1 ? undefined : { quote, passage };
}

export function Annotated({ document: { title, markdown, onlyFor }, notes, onPick, under }: Props): VNode {
  const article = useRef<HTMLElement>(null);
  const [selected, setSelected] = useState<Omit<Place, "document">>();
  useEffect(() => {
    const onSelect = (): void => setSelected(selectedIn(article.current));
    document.addEventListener("selectionchange", onSelect);
    return () => document.removeEventListener("selectionchange", onSelect);
  }, []);

  function passage(number: number, content: VNode): VNode {
    const own = notes.filter(({ on }) => on?.document === title && on.passage === number);
    const isSelected = selected?.passage === number;
    function pick(): void {
      // biome-ignore lint/performance/useDomNodeTextContent: textContent would run a table's cells together
      const quote = article.current?.querySelectorAll<HTMLElement>(".words")[number]?.innerText.trim() ?? "";
      const part = isSelected ? selected.quote : quote;
      const at = quote.indexOf(part);
      const around =
        at === -1 || part === quote ? undefined : quote.slice(Math.max(0, at - AROUND), at + part.length + AROUND);
      onPick({ document: title, passage: number, quote: part, around });
    }
    return (
      <div class={`passage${own.length > 0 ? " noted" : ""}`}>
        <div class="words">{content}</div>
        <button
          class={isSelected ? "button primary add selected" : "button quiet add"}
          type="button"
          aria-label={isSelected ? undefined : `Add a note on passage ${number + 1} of ${title}`}
          // Or the press would end the selection.
          onMouseDown={(event) => event.preventDefault()}
          onClick={pick}
        >
          {isSelected ? "Note on selection" : "+"}
        </button>
        {own.map(({ id, text }) => (
          <p key={id} class="note">
            {text}
          </p>
        ))}
        {under(number)}
      </div>
    );
  }
  return (
    <article class="card" ref={article} aria-label={title}>
      <div class="card-head">
        <h2>{title}</h2>
        <p class="muted">
          {onlyFor ? `Notes on this go only to the ${onlyFor}` : "Select words or press + to add a note"}
        </p>
      </div>
      <div class="card-body">
        <Markdown text={markdown} wrap={passage} />
      </div>
    </article>
  );
}
