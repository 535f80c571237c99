// A view goes on growing after it is drawn: blocks of source are laid out, and texts, diagrams and marks arrive.
// So a scroll position is not set once, but held until the reader moves.

const READER_EVENTS = ["wheel", "touchstart", "pointerdown", "click", "keydown"];
const root = document.documentElement;
let holding: AbortController | undefined;

export function release(): void {
  holding?.abort();
}

/** Calls `align` now and after each change to the page. The signal tells when that has ended. */
export function hold(align: () => void): AbortSignal {
  release();
  holding = new AbortController();
  const { signal } = holding;
  let left = scrollY;
  // The scroll bar and the browser's own search send no other event. A page that shrinks scrolls by itself.
  const releaseIfMoved = (): void => {
    const isAtEnd = scrollY < left && scrollY >= root.scrollHeight - root.clientHeight - 1;
    if (Math.abs(scrollY - left) > 1 && !isAtEnd) release();
  };
  const settle = (): void => {
    releaseIfMoved();
    if (signal.aborted) return;
    align();
    left = scrollY;
  };
  const sizes = new ResizeObserver(settle);
  const changes = new MutationObserver(settle);
  sizes.observe(document.body);
  changes.observe(document.body, { childList: true, subtree: true });
  // The browser's own anchoring would pass for the reader's scrolling.
  root.style.overflowAnchor = "none";
  addEventListener("scroll", releaseIfMoved, { signal });
  for (const name of READER_EVENTS) addEventListener(name, release, { signal, capture: true, passive: true });
  signal.addEventListener("abort", () => {
    sizes.disconnect();
    changes.disconnect();
    root.style.overflowAnchor = "";
  });
  settle();
  return signal;
}

/** `top` is in pixels from the top of the window. */
export function scrollElementTo(element: Element, top: number): void {
  const distance = element.getBoundingClientRect().top - top;
  if (Math.abs(distance) >= 1) scrollBy(0, distance);
}

/** Brings an element to the upper part of the window, and keeps it there while what is above it grows. */
export function reveal(element: Element): void {
  hold(() => element.isConnected && scrollElementTo(element, innerHeight * 0.3));
}
