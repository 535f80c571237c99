import { messageOf, UsageError } from "./errors.ts";

/** Parses a user's JSON file, or says where it is broken. */
export function parseJson(text: string, fileName: string, nextStep: string): unknown {
  if (text.trim() === "") throw new UsageError(`${fileName} is empty. ${nextStep}`);
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = messageOf(error);
    const position = /at position (\d+)/.exec(cause)?.[1];
    const line = position ? `:${text.slice(0, Number(position)).split("\n").length}` : "";
    const shown = cause.replace(/ at position.*/s, "").replace(/[\p{Cc}\s]+/gu, " ");
    throw new UsageError(`${fileName}${line} is not JSON: ${shown}. ${nextStep}`);
  }
}
