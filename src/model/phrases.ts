export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

/** The first few, and how many more. */
export function listSome(items: readonly (string | number)[], most = 3): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** How a finding's message ends. */
export function pointerTo(code: string): string {
  return ` See \`proofline explain ${code}\`.`;
}
