// What a candidate's path and text must be. The command asks before it sends, and the service asks again.
import { type Conventions, ownerOf } from "../../ownership/owner-path.ts";
import { whyNotInside } from "./inside.ts";

export const MOST_FILES = 100;
export const MOST_BYTES = 256 * 1024;

export interface Refusal {
  path: string;
  line?: number;
  column?: number;
  message: string;
}

export function refusalText({ path, line, column, message }: Refusal): string {
  return `${path.replace(/\p{Cc}/gu, "?")}${line ? `:${line}:${column}` : ""}: ${message}`;
}

export function refusePath(path: string, conventions: Conventions): Refusal | undefined {
  const outside = whyNotInside(path);
  const owner = outside ? undefined : ownerOf(path, conventions);
  if (owner && owner.target !== owner.home) return undefined;
  const { folder, suffix } = conventions;
  const inFolder = !outside && `/${path}`.includes(`/${folder}/`);
  const cause = inFolder ? "This is no owner file" : `This is outside the test folder${outside ? `: ${outside}` : ""}`;
  return {
    path,
    message: `${cause}. Name it ${folder}/<source path without extension>/<function>${suffix}.<extension>.`,
  };
}

export function refuseContent(path: string, content: string): Refusal | undefined {
  if (content.trim() === "") return { path, message: "It is empty. Write a test in it." };
  if (Buffer.byteLength(content) > MOST_BYTES) {
    return {
      path,
      message: `It is larger than the limit of ${MOST_BYTES / 1024} KB. Move its data to a file of its own.`,
    };
  }
  // Half a surrogate pair would become U+FFFD on its way into the repository.
  const found = /[\uFFFD\0\p{Cs}]/u.exec(content);
  if (!found) return undefined;
  const before = content.slice(0, found.index).split(/\r\n?|\n/);
  const message =
    found[0] === "\0"
      ? "A NUL character: this is not text. Save it as UTF-8, or write \\0 if you mean one."
      : "A raw U+FFFD (replacement-char), the mark of text that was decoded wrongly. Put back the character that was lost and save as UTF-8, or write \\uFFFD if you mean this one.";
  return { path, line: before.length, column: [...(before.at(-1) as string)].length + 1, message };
}

export function refusalsOf(files: { path: string; content: string }[], conventions: Conventions): Refusal[] {
  return files.flatMap(({ path, content }, at) => {
    const isRepeat = files.findIndex((other) => other.path === path) < at;
    if (isRepeat) return { path, message: "It is given twice. Send each path once." };
    return refusePath(path, conventions) ?? refuseContent(path, content) ?? [];
  });
}
