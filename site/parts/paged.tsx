import type { VNode } from "preact";
import { figure } from "../../src/render/numbers.ts";
import { useKept } from "../visit/visit.ts";

/** The first items of a long list, and the button that shows more. `name` tells it from the view's other lists. */
export function usePaged<Item>(items: Item[], size: number, name: string): [Item[], VNode | null] {
  const [limit, setLimit] = useKept(`shown ${name}`, size);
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
