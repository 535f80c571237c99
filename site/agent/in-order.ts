const TURNS_TEXT = /[\u202a-\u202e\u2066-\u2069]/g;

/** Spells out the marks that reorder text, so that a command reads as it would run. */
export function inOrder(text: string): string {
  return text.replace(TURNS_TEXT, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);
}
