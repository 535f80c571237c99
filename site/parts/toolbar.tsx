import type { ComponentChildren, VNode } from "preact";
import { figure } from "../../src/render/numbers.ts";
import { setQuery } from "../router.ts";

/** Every word of the query must be in one of the texts. */
export function matcher(query = ""): (...texts: (string | undefined)[]) => boolean {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (...texts) => {
    const all = words.length === 0 ? "" : texts.join("\n").toLowerCase();
    return words.every((word) => all.includes(word));
  };
}

export function Toolbar({
  what,
  filter,
  children,
}: {
  what: string;
  filter?: string;
  children?: ComponentChildren;
}): VNode {
  return (
    <div class="toolbar">
      <input
        class="field"
        type="search"
        aria-label={`Filter ${what}`}
        placeholder={`Filter ${what}`}
        spellcheck={false}
        value={filter ?? ""}
        onInput={(event) => setQuery({ q: event.currentTarget.value })}
      />
      {children}
    </div>
  );
}

export interface Choice<Row> {
  /** Empty for the choice that holds until another is made. */
  value: string;
  label: ComponentChildren;
  keeps(row: Row): boolean;
}

export const ALL: Choice<unknown> = { value: "", label: "All", keeps: () => true };

export function chosenOf<Row>(choices: Choice<Row>[], value = ""): Choice<Row> {
  return choices.find((choice) => choice.value === value) ?? choices[0] ?? ALL;
}

interface ChipsProps<Row> {
  /** The key in the URL's query. */
  name: string;
  choices: Choice<Row>[];
  chosen: Choice<Row>;
  rows: Row[];
}

/** One of several filters, each with its count. Those that would keep nothing are left out. */
export function Chips<Row>({ name, choices, chosen, rows }: ChipsProps<Row>): VNode {
  return (
    <fieldset class="chips" aria-label={`Filter by ${name}`}>
      {choices.map((choice) => {
        const count = rows.reduce((sum, row) => sum + Number(choice.keeps(row)), 0);
        if (count === 0 && choice !== chosen && choice.value !== "") return null;
        return (
          <button
            key={choice.value}
            type="button"
            aria-pressed={choice === chosen}
            onClick={() => setQuery({ [name]: choice.value })}
          >
            {choice.label} <span class="count">{figure(count)}</span>
          </button>
        );
      })}
    </fieldset>
  );
}
