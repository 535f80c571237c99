import { type Comment, type OxcError, type ParserOptions, type Program, parseSync } from "oxc-parser";
import { isComponent, scriptsOf } from "./component.ts";
import { findTooDeep, MOST_LEVELS, MOST_UNITS, skimDepth } from "./depth.ts";

export interface Parsed {
  path: string;
  text: string;
  /** ESTree with TypeScript's nodes. Parentheses are nodes, and offsets count UTF-16 units. */
  program: Program;
  comments: Comment[];
  /** For a component: where its markup begins, if it has any. */
  markup?: number;
  /** From 1. */
  lineOf(offset: number): number;
  /** From 0. */
  columnOf(offset: number): number;
}

export class ParseError extends Error {
  readonly line: number;
  constructor(message: string, line: number) {
    super(message);
    this.line = line;
  }
}

export function lineStartsOf(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}

function optionsFor(path: string): ParserOptions[] {
  if (/\.[cm]?ts$/.test(path))
    return [
      { lang: "ts", sourceType: "module" },
      { lang: "ts", sourceType: "commonjs" },
    ];
  if (path.endsWith(".tsx")) return [{ lang: "tsx", sourceType: "module" }];
  // JSX turns up in .js files, and only the content tells CommonJS (sloppy mode, a top-level return) from a module.
  return [
    { lang: "jsx", sourceType: "module" },
    { lang: "jsx", sourceType: "commonjs" },
  ];
}

/**
 * A component gives the tree of its scripts, at the file's own offsets. Throws a ParseError on a syntax error, and on a
 * text that is too deep for the parser or for our walks.
 */
export function parseJavaScript(path: string, text: string): Parsed {
  const starts = lineStartsOf(text);
  function lineOf(offset: number): number {
    let low = 0;
    let high = starts.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }
  const columnOf = (offset: number): number => offset - (starts[lineOf(offset) - 1] as number);

  // A space in place of a BOM keeps every offset.
  const component = isComponent(path) ? scriptsOf(text) : undefined;
  const code = component?.code ?? text.replace(/^\uFEFF#!/, " //").replace(/^\uFEFF/, " ");
  const tooDeep = (offset: number): ParseError =>
    new ParseError("It is nested too deeply to parse, as generated code can be", lineOf(offset));
  const { units, offset } = code.length < MOST_LEVELS ? { units: 0, offset: 0 } : skimDepth(code);
  if (units > MOST_UNITS) throw tooDeep(offset);
  let first: OxcError | undefined;
  for (const options of optionsFor(component ? `script.${component.language}` : path)) {
    const result = parseSync(path, code, options);
    const error = result.errors.find((each) => each.severity === "Error");
    const deep = error || units < MOST_LEVELS / 2 ? undefined : findTooDeep(result.program);
    if (deep) throw tooDeep(deep.start);
    if (!error)
      return {
        path,
        text,
        program: result.program,
        comments: result.comments,
        markup: component?.markup,
        lineOf,
        columnOf,
      };
    first ??= error;
  }
  throw new ParseError(first?.message ?? "Syntax error", lineOf(first?.labels[0]?.start ?? 0));
}

/** Much quicker than `parseJavaScript`, as the tree stays on the native side. */
export function isValidJavaScript(path: string, text: string): boolean {
  return optionsFor(path).some((options) =>
    parseSync(path, text, options).errors.every((each) => each.severity !== "Error"),
  );
}
