import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { figure } from "../../src/render/numbers.ts";

/** The first items of a long list, and the button that shows more. */
export function usePaged<Item>(items: Item[], size: number): [Item[], VNode | null] {
  const [limit, setLimit] = useState(size);
  const more = (
    <p class="more">
      <button class="button" type="button" onClick={() => setLimit(limit * 4)}>
        Show more
      </button>
      <span class="muted">
        {figure(limit)} of {figure(items.length)} shown
      </span>
    </p>
  );
  return items.length > limit ? [items.slice(0, limit), more] : [items, null];
}
