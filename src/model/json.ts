import { messageOf, UsageError } from "./errors.ts";

/** The text of a file that a person may have saved: PowerShell's `>` writes UTF-16. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return new TextDecoder("utf-16le").decode(bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return new TextDecoder("utf-16be").decode(bytes);
  return new TextDecoder().decode(bytes);
}

/** Parses a user's JSON file, or says where it is broken. */
export function parseJson(text: string, fileName: string, nextStep: string): unknown {
  const plain = text.replace(/^\uFEFF/, "");
  if (plain.trim() === "") throw new UsageError(`${fileName} is empty. ${nextStep}`);
  try {
    return JSON.parse(plain);
  } catch (error) {
    const cause = messageOf(error);
    const position = /at position (\d+)/.exec(cause)?.[1];
    const line = position ? `:${plain.slice(0, Number(position)).split("\n").length}` : "";
    const shown = cause.replace(/ at position.*/s, "").replace(/[\p{Cc}\s]+/gu, " ");
    throw new UsageError(`${fileName}${line} is not JSON: ${shown}. ${nextStep}`);
  }
}
