import Prism from "prismjs";
import "prismjs/components/prism-typescript.js";
import "prismjs/components/prism-python.js";
import "prismjs/components/prism-go.js";
import "prismjs/components/prism-lua.js";
import "prismjs/components/prism-java.js";
import "prismjs/components/prism-kotlin.js";
import "prismjs/components/prism-c.js";
import "prismjs/components/prism-cpp.js";
import "prismjs/components/prism-csharp.js";
import "prismjs/components/prism-ruby.js";
import "prismjs/components/prism-rust.js";
import "prismjs/components/prism-php.js";

// Prism only splits text here. It writes no HTML.
Prism.manual = true;

export type Span = [text: string, look?: string];

const LANGUAGES: [RegExp, string][] = [
  [/\.[cm]?tsx?$/, "typescript"],
  [/\.([cm]?jsx?|vue|svelte)$/, "javascript"],
  [/\.pyi?$/, "python"],
  [/\.kts?$/, "kotlin"],
  [/\.(c|h)$/, "c"],
  [/\.(cc|cpp|cxx|hpp)$/, "cpp"],
  [/\.cs$/, "csharp"],
  [/\.rb$/, "ruby"],
  [/\.rs$/, "rust"],
  [/\.go$/, "go"],
  [/\.lua$/, "lua"],
  [/\.java$/, "java"],
  [/\.php$/, "php"],
];
const LOOKS: [RegExp, string][] = [
  [/comment/, "t-comment"],
  [/^(string|char|regex|triple-quoted-string|string-literal|template-punctuation)$/, "t-string"],
  [/^(keyword|boolean)$/, "t-keyword"],
  [/^number$/, "t-number"],
  [/^function(-variable|-definition)?$/, "t-function"],
];
/** Past these, the text is generated or minified, and colouring it would stall the page. */
const MOST_CHARACTERS = 600_000;
const LONGEST_LINE = 3000;

/** The spans of each line. */
export function highlight(path: string, lines: string[]): Span[][] {
  const grammar = Prism.languages[LANGUAGES.find(([ending]) => ending.test(path))?.[1] ?? "clike"];
  const text = lines.join("\n");
  if (!grammar || text.length > MOST_CHARACTERS || lines.some((line) => line.length > LONGEST_LINE)) {
    return lines.map((line) => [[line]]);
  }
  const rows: Span[][] = [[]];
  const add = (stream: Prism.TokenStream, look?: string): void => {
    if (Array.isArray(stream)) {
      for (const token of stream) add(token, look);
    } else if (typeof stream !== "string") {
      add(stream.content, LOOKS.find(([type]) => type.test(stream.type))?.[1] ?? look);
    } else {
      stream.split("\n").forEach((piece, index) => {
        if (index > 0) rows.push([]);
        const last = rows.at(-1)?.at(-1);
        if (last && last[1] === look) last[0] += piece;
        else rows.at(-1)?.push([piece, look]);
      });
    }
  };
  add(Prism.tokenize(text, grammar));
  return rows;
}
