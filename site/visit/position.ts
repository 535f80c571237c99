// Where the reader is in a view. It is read from the page itself, so no view has to report it.
import { type Address, addressOf, elementAt, foldsIn } from "./address.ts";
import { hold, scrollElementTo } from "./hold.ts";

export interface Position {
  scrollY: number;
  /** What was near the top of the window. `scrollY` alone would miss: what is off the screen has only a guessed height. */
  anchor?: { address: Address; top: number };
  /** Whether each `<details>` was open. */
  folds: Record<string, boolean>;
  /** What scrolls inside the page, such as the panel beside the source. */
  frames: { address: Address; left: number; top: number }[];
  focus?: { address: Address; text: string };
}

/** Below the bars that stick to the top. */
const READING_LINE = 120;
const ROW_HEIGHT = 60;
const page = document.querySelector("main") as HTMLElement;
const scrolled = new Set<Element>();

addEventListener("scroll", ({ target }) => target instanceof Element && scrolled.add(target), { capture: true });

function anchorIn(parent: Element): Element {
  const child = [...parent.children].find((each) => {
    const { bottom, height } = each.getBoundingClientRect();
    if (height === 0 || bottom <= READING_LINE || !(each instanceof HTMLElement) || !each.checkVisibility())
      return false;
    return !["sticky", "fixed"].includes(getComputedStyle(each).position);
  });
  if (!child) return parent;
  return child.clientHeight > ROW_HEIGHT ? anchorIn(child) : child;
}

function labelOf(element: Element): string {
  return element.ariaLabel ?? element.textContent.slice(0, 80);
}

export function readPosition(): Position {
  const anchor = scrollY > 0 ? anchorIn(page) : undefined;
  const focused = document.activeElement;
  for (const frame of scrolled) if (!frame.isConnected) scrolled.delete(frame);
  return {
    scrollY,
    anchor: anchor && { address: addressOf(anchor), top: anchor.getBoundingClientRect().top },
    folds: Object.fromEntries([...foldsIn(page)].map(([name, { open }]) => [name, open])),
    frames: [...scrolled]
      .filter((frame) => page.contains(frame))
      .map((frame) => ({ address: addressOf(frame), left: frame.scrollLeft, top: frame.scrollTop })),
    focus: focused && page.contains(focused) ? { address: addressOf(focused), text: labelOf(focused) } : undefined,
  };
}

/** The signal tells when the reader has taken over. */
export function restorePosition({ scrollY, anchor, folds, frames, focus }: Position): AbortSignal {
  return hold(() => {
    for (const [name, fold] of foldsIn(page)) fold.open = folds[name] ?? fold.open;
    for (const { address, left, top } of frames) elementAt(address)?.scrollTo(left, top);
    const focused = focus && elementAt(focus.address);
    if (focused && labelOf(focused) === focus.text) focused.focus({ preventScroll: true });
    const element = anchor && elementAt(anchor.address);
    if (element?.checkVisibility()) scrollElementTo(element, anchor?.top ?? 0);
    else scrollTo(0, scrollY);
  });
}
