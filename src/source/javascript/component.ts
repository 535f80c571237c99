// A Vue or Svelte component is read as its scripts, with all else blanked, so that every offset stays the file's own.

export interface Scripts {
  code: string;
  /** As a file's extension. */
  language: string;
  /** Where the markup begins, if there is any. */
  markup?: number;
}

const ATTRIBUTES = String.raw`(?:\s(?:"[^"]*"|'[^']*'|[^"'>])*)?`;
/** Comments and the head come first, as a script in them is not the component's. Nor is one in a string. */
const NOT_MARKUP = new RegExp(
  String.raw`<!--[\s\S]*?-->|<svelte:head>[\s\S]*?</svelte:head>|(?<=(?:^|>)\s*)<(script|style|svelte:options)(${ATTRIBUTES})(?:(?<=/)>|>([\s\S]*?)</\1\s*>)`,
  "dg",
);
const IS_DATA = /\stype=["']?(?!module|text\/(java|type)script)\w/;

export const isComponent = (path: string): boolean => /\.(vue|svelte)$/.test(path);

const blank = (text: string): string => text.replace(/[^\n]/g, " ");

export function scriptsOf(text: string): Scripts {
  let code = "";
  let language = "js";
  let markup: number | undefined;
  let done = 0;
  function findMarkupBefore(end: number): void {
    const at = text.slice(done, end).search(/\S/);
    if (at >= 0) markup ??= done + at;
  }
  for (const { 0: whole, 1: tag, 2: attributes = "", 3: script, index, indices } of text.matchAll(NOT_MARKUP)) {
    findMarkupBefore(index);
    done = index + whole.length;
    if (tag !== "script" || script === undefined || IS_DATA.test(attributes)) continue;
    // The semicolon takes the place of `<`, and keeps the next script from continuing this one's last statement.
    code += `${blank(text.slice(code.length, indices?.[3]?.[0]))}${script};`;
    language = /\slang=["']?(tsx?)/.exec(attributes.replace("typescript", "ts"))?.[1] ?? language;
  }
  findMarkupBefore(text.length);
  return { code: code + blank(text.slice(code.length)), language, markup };
}
