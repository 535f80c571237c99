// The ignore comments of istanbul, c8, Vitest's v8 provider and node:test.
import type { Parsed } from "./parse.ts";

export interface Ignores {
  file: boolean;
  hasLine(line: number): boolean;
  /** The hint in the comment right before this offset. */
  hintAt(offset: number): "next" | "if" | "else" | undefined;
}

const HINT =
  /^[\s*!]*(?:(?:istanbul|[cv]8|node:coverage)\s+ignore\s+(next|if|else|file|start|stop)\b(?:\s+(\d+))?|node:coverage\s+(disable|enable)\b)/;
const SPACE_AND_COMMENTS = /(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/y;

export function ignoresOf({ text, comments, lineOf, columnOf }: Parsed): Ignores {
  const hints = new Map<number, "next" | "if" | "else">();
  const ranges: [first: number, last: number][] = [];
  let open: [number, number] | undefined;
  let file = false;

  for (const { value, start, end } of comments) {
    const [, word, count, toggle] = HINT.exec(value) ?? [];
    if (word === "file") {
      file = true;
    } else if (word === "start" || toggle === "disable") {
      open ??= [lineOf(start), Number.POSITIVE_INFINITY];
      ranges.push(open);
    } else if (word === "stop" || toggle === "enable") {
      if (open) open[1] = lineOf(start);
      open = undefined;
    } else if (word === "next" || word === "if" || word === "else") {
      SPACE_AND_COMMENTS.lastIndex = end;
      const next = end + (SPACE_AND_COMMENTS.exec(text)?.[0].length ?? 0);
      const line = lineOf(end);
      const before = text.slice(start - columnOf(start), start).trim();
      // c8 reads a comment that ends a line of code as meaning that line.
      const trails = /[^{(]$/.test(before) && lineOf(next) > line && !value.includes("istanbul");
      if (count) ranges.push([line + 1, line + Number(count)]);
      else if (trails) ranges.push([line, line]);
      else hints.set(next, word);
    }
  }
  return {
    file,
    hasLine: (line) => ranges.some(([first, last]) => first <= line && line <= last),
    hintAt: (offset) => hints.get(offset),
  };
}
