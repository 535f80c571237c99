import type { Count } from "./primitives.ts";

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

/** The first few, and how many more. */
export function listSome(items: readonly (string | number)[], most = 3): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** Rounded down, so that nothing short of a threshold or of 100% looks as if it met it. 0/0 has no percent. */
export function percentOf({ covered, total }: Count): string | undefined {
  return total === 0 ? undefined : `${(Math.floor((covered * 1000) / total) / 10).toFixed(1)}%`;
}

/** How a finding's message ends. */
export function pointerTo(code: string): string {
  return ` See docs/findings.md#${code}.`;
}
