// A test's text as statements and the values written in them. Rough on purpose, so that it reads any language.

export interface Statement {
  line: number;
  endLine: number;
  /** With no spaces, comments or commas, and with values in one spelling. */
  tokens: string[];
  /** Numbers, strings, and words such as `true`. A string starts with a quote. */
  values: string[];
}

const STRING = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`/.source;
const REST = /(?<![\w)\]])-?\d[\d_]*(?:\.\d+)?(?:e-?\d+)?|[\p{L}\d_$]+|=>|\\.|[^\s,]|\n/u.source;
const CONSTANT = /^(true|false|null|undefined|NaN|Infinity|True|False|None|nil)$/;

function valueIn(token: string): string | undefined {
  if (/^["'`].*["'`]$/s.test(token)) return `"${token.slice(1, -1)}`;
  if (/^-?\d/.test(token)) return String(Number(token.replaceAll("_", "")));
  return CONSTANT.test(token) ? token : undefined;
}

export function statementsIn(text: string, isPython = false): Statement[] {
  const comment = isPython ? /#.*|"""[\s\S]*?"""/ : /\/\/.*|\/\*[\s\S]*?\*\//;
  const statements: Statement[] = [];
  /** For each open bracket, whether it holds statements. */
  const open: boolean[] = [];
  let current: Statement | undefined;
  let line = 1;
  for (const [token, remark] of text.matchAll(new RegExp(`(${comment.source})|${STRING}|${REST}`, "gu"))) {
    const inBlock = open.at(-1) ?? true;
    if (token === ";" || token === "\n") current = inBlock ? undefined : current;
    else if (remark === undefined) {
      const isBlock = token === "{" && (inBlock || /^(=>|\))$/.test(current?.tokens.at(-1) ?? ""));
      const value = valueIn(token);
      if (!current) {
        current = { line, endLine: line, tokens: [], values: [] };
        statements.push(current);
      }
      current.endLine = line;
      current.tokens.push(value ?? token);
      if (value !== undefined) current.values.push(value);
      if (/^[([{]$/.test(token)) open.push(isBlock);
      else if (/^[)\]}]$/.test(token)) open.pop();
    }
    line += token.split("\n").length - 1;
  }
  return statements;
}

/** Whether a runner's picture of a value shows one that is written in a test. */
export function shows(picture: string, value: string): boolean {
  if (!value.startsWith('"')) return statementsIn(picture).some(({ values }) => values.includes(value));
  const text = value.slice(1);
  return picture.trim() === text || ['"', "'"].some((quote) => picture.includes(quote + text + quote));
}

/** The calls of a function that have a value among their arguments, each as one text. */
export function callsIn({ tokens }: Statement, name: string): string[] {
  return tokens.flatMap((token, at) => {
    if (token !== name || tokens[at + 1] !== "(") return [];
    let depth = 0;
    const rest = tokens.slice(at + 1);
    const end = rest.findIndex((each) => {
      depth += Number(each === "(") - Number(each === ")");
      return depth === 0;
    });
    const given = rest.slice(0, end);
    return given.some((each) => /^("|-?\d)/.test(each) || CONSTANT.test(each)) ? given.join(" ") : [];
  });
}
