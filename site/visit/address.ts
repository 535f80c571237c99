// Finds an element again after its view has been drawn anew.

/** The id of the nearest element that has one, then the position of each child on the way down. */
export type Address = [id: string, ...steps: number[]];

export function addressOf(element: Element): Address {
  const parent = element.parentElement;
  if (element.id || !parent) return [element.id];
  return [...addressOf(parent), [...parent.children].indexOf(element)];
}

export function elementAt([id, ...steps]: Address): HTMLElement | undefined {
  let element: Element | null | undefined = document.getElementById(id);
  for (const step of steps) element = element?.children[step];
  return element instanceof HTMLElement ? element : undefined;
}

/** Each `<details>` by its summary, which still holds when the next run has reordered them. */
export function foldsIn(root: Element): Map<string, HTMLDetailsElement> {
  const seen = new Map<string, number>();
  return new Map(
    [...root.querySelectorAll("details")].map((fold) => {
      const words = fold.firstElementChild?.textContent ?? "";
      const earlier = seen.get(words) ?? 0;
      seen.set(words, earlier + 1);
      return [`${earlier} ${words}`, fold];
    }),
  );
}
