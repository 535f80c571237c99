// The shell line for one owner file.
import { distPath } from "../../system/package-files.ts";
import { isWindows, quoted } from "../../system/shell/quote.ts";

const VARIABLES = {
  "{file}": "PROOFLINE_TEST_FILE",
  "{coverage}": "PROOFLINE_COVERAGE",
  "{lua-hook}": "PROOFLINE_LUA_HOOK",
} as const;
type Placeholder = keyof typeof VARIABLES;

const PIECE = /\{(?:file|coverage|lua-hook)\}|["']|\\/g;

export const numbered = (text: string, n: number): string => text.replaceAll("{n}", String(n));

/** Puts `fill`'s text for each placeholder, telling it which quote is open there. */
function fillIn(template: string, fill: (placeholder: Placeholder, quote: string) => string): string {
  let quote = "";
  let escaped = -1;
  return template.replace(PIECE, (piece, at: number) => {
    if (piece in VARIABLES) return fill(piece as Placeholder, quote);
    if (at === escaped) return piece;
    if (piece === "\\") escaped = quote === "'" || isWindows ? -1 : at + 1;
    else if (quote === "" || quote === piece) quote = quote === "" ? piece : "";
    return piece;
  });
}

/**
 * The line sets a variable for each placeholder and refers to that. A shell never reads a variable's value as code, so
 * no file name can run anything, however the template quotes it.
 */
export function eachCommand(template: string, file: string, n = 1, coverage = "luacov.stats.out"): string {
  const values: Record<Placeholder, string> = {
    "{file}": file.startsWith("-") ? `./${file}` : file,
    "{coverage}": numbered(coverage, n),
    "{lua-hook}": distPath("lua/proofline.lua"),
  };
  const names = Object.keys(VARIABLES) as Placeholder[];
  if (isWindows) {
    const line = fillIn(numbered(template, n), (name, quote) =>
      quoted(values[name]).slice(quote.length, quote ? -1 : undefined),
    );
    return [...names.map((name) => `set ${quoted(`${VARIABLES[name]}=${values[name]}`)}`), line].join(" && ");
  }
  const line = fillIn(numbered(template, n), (name, quote) =>
    quote === '"' ? `\${${VARIABLES[name]}}` : `${quote}"$${VARIABLES[name]}"${quote}`,
  );
  return `export ${names.map((name) => `${VARIABLES[name]}=${quoted(values[name])}`).join(" ")}\n${line}`;
}
