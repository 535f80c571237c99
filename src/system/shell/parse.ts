// Splits a POSIX shell script into simple commands. It keeps what decides which files are named, and drops the rest:
// `if`, `&&` and the like only separate commands here, since any branch may run.

export type Piece =
  | { kind: "text"; text: string; quoted: boolean }
  | { kind: "variable"; name: string; quoted: boolean }
  | { kind: "script"; script: Step[]; quoted: boolean };
export type Word = Piece[];

export interface Redirect {
  /** `text` is a here-document or here-string, and `word` its content. */
  kind: "read" | "write" | "text";
  word: Word;
  /** Where it stands in the text, with its operator. */
  start: number;
  end: number;
}

export interface Step {
  words: Word[];
  /** Where each word starts in the text. */
  starts: number[];
  /** Where the last word ends. */
  end?: number;
  redirects: Redirect[];
  /** The commands inside `( … )`. */
  subshell?: Step[];
  /** Its input is the output of the step before. */
  piped: boolean;
}

/** Words that are grammar where a command starts. */
export const KEYWORD = /^(if|then|else|elif|fi|while|until|do|done|esac|[!{}])$/;
export const ASSIGNMENT = /^([A-Za-z_]\w*)\+?=(.*)$/s;

export class ShellSyntaxError extends Error {}

interface Reader {
  text: string;
  at: number;
  /** Here-documents whose content starts after the next newline. */
  waiting: { redirect: Redirect; end: string; literal: boolean }[];
}

const REDIRECT = /(?:\d*|&)(<<<|<<-?|>>|>\||<>|[<>]&?)(?!\()/y;
const SEPARATOR = /&&|\|\||\|&?|[;&\n]/y;
const BLANKS = /(?:[ \t\r]|\\\r?\n)*(?:#.*)?/y;

function take(reader: Reader, pattern: RegExp): RegExpExecArray | null {
  pattern.lastIndex = reader.at;
  const match = pattern.exec(reader.text);
  if (match) reader.at += match[0].length;
  return match;
}

function expect(reader: Reader, pattern: RegExp, what: string): string {
  const match = take(reader, pattern);
  if (!match) throw new ShellSyntaxError(`${what} is never closed`);
  return match[1] ?? "";
}

function readExpansion(reader: Reader, quoted: boolean): Piece | undefined {
  if (take(reader, /\$\(\((?:[^()]|\([^()]*\))*\)\)/y)) return { kind: "variable", name: "", quoted };
  if (take(reader, quoted ? /\$\(/y : /[$<>]\(/y)) return { kind: "script", script: readSteps(reader, true), quoted };
  if (take(reader, /`/y)) {
    const inner = expect(reader, /((?:[^`\\]|\\.)*)`/sy, "a backtick");
    return { kind: "script", script: parseShell(inner.replace(/\\([`\\$])/g, "$1")), quoted };
  }
  const variable = take(reader, /\$(?:([A-Za-z_]\w*|[\d@*#?$!-])|\{([\w@*]*)[^}]*\})/y);
  return variable ? { kind: "variable", name: variable[1] ?? variable[2] ?? "", quoted } : undefined;
}

/** The inside of double quotes, or of a here-document, which only its end closes. */
function readQuoted(reader: Reader, document = false): Word {
  const word: Word = [{ kind: "text", text: "", quoted: true }];
  while (reader.at < reader.text.length) {
    if (!document && take(reader, /"/y)) return word;
    const expansion = readExpansion(reader, true);
    const [whole = "", escaped] = expansion ? [] : (take(reader, /\\([$`"\\\n])|[^$`"\\]+|./sy) ?? []);
    word.push(expansion ?? { kind: "text", text: escaped === "\n" ? "" : (escaped ?? whole), quoted: true });
  }
  if (!document) throw new ShellSyntaxError("a double quote is never closed");
  return word;
}

function decodeEscapes(text: string): string {
  return text.replace(/\\(x[\da-f]{1,2}|[0-7]{1,3}|.)/gis, (_, code: string) => {
    if (/^x./.test(code)) return String.fromCharCode(Number.parseInt(code.slice(1), 16));
    if (/^[0-7]/.test(code)) return String.fromCharCode(Number.parseInt(code, 8));
    return code === "n" ? "\n" : code === "t" ? "\t" : code;
  });
}

function readWord(reader: Reader): Word {
  const word: Word = [];
  const add = (text: string, quoted: boolean): number => word.push({ kind: "text", text, quoted });
  for (;;) {
    const expansion = readExpansion(reader, false);
    if (expansion) word.push(expansion);
    else if (take(reader, /\$'/y)) add(decodeEscapes(expect(reader, /((?:[^'\\]|\\.)*)'/sy, "a single quote")), true);
    else if (take(reader, /'/y)) add(expect(reader, /([^']*)'/y, "a single quote"), true);
    else if (take(reader, /\$?"/y)) word.push(...readQuoted(reader));
    else if (take(reader, /\\\r?\n/y)) continue;
    else {
      // The second form is an array's value, `files=(a b)`.
      const [plain, escaped, array] = take(reader, /\\(.?)|(?<==)\(([^()]*)\)|[^ \t\r\n;&|<>()'"`\\$]+|\$/sy) ?? [];
      if (plain === undefined) return word;
      add(escaped ?? array?.replace(/["']/g, "") ?? plain, escaped !== undefined);
    }
  }
}

function readDocuments(reader: Reader): void {
  for (const { redirect, end, literal } of reader.waiting.splice(0)) {
    const lines: string[] = [];
    while (reader.at < reader.text.length) {
      const line = take(reader, /([^\n]*)\n?/y)?.[1] ?? "";
      if (line.trim() === end) break;
      lines.push(line);
    }
    const text = lines.join("\n");
    redirect.word = literal ? [{ kind: "text", text, quoted: true }] : readQuoted({ text, at: 0, waiting: [] }, true);
  }
}

function readRedirect(reader: Reader, operator: string, start: number): Redirect[] {
  take(reader, BLANKS);
  const word = readWord(reader);
  const text = word.map((piece) => (piece.kind === "text" ? piece.text : "$")).join("");
  if (operator.endsWith("&") && /^(\d+|-)$/.test(text)) return [];
  const end = reader.at;
  if (!operator.startsWith("<<")) return [{ kind: operator.includes(">") ? "write" : "read", word, start, end }];
  const redirect: Redirect = { kind: "text", word, start, end };
  if (operator !== "<<<") reader.waiting.push({ redirect, end: text, literal: word.some((piece) => piece.quoted) });
  return [redirect];
}

function readSteps(reader: Reader, nested: boolean): Step[] {
  let step: Step = { words: [], starts: [], redirects: [], piped: false };
  const steps = [step];
  const begin = (piped: boolean): void => {
    if (step.words.length + step.redirects.length === 0 && !step.subshell) return;
    step = { words: [], starts: [], redirects: [], piped };
    steps.push(step);
  };
  const opens = (keyword: string): number =>
    steps.filter(({ words }) => words[0]?.[0]?.kind === "text" && words[0][0].text === keyword).length;
  for (take(reader, BLANKS); reader.at < reader.text.length; take(reader, BLANKS)) {
    const redirect = take(reader, REDIRECT);
    const separator = redirect ? undefined : take(reader, SEPARATOR)?.[0];
    if (redirect) step.redirects.push(...readRedirect(reader, redirect[1] as string, redirect.index));
    else if (separator) {
      if (separator === "\n") readDocuments(reader);
      begin(separator === "|" || separator === "|&");
    } else if (take(reader, /\(/y)) {
      begin(false);
      step.subshell = readSteps(reader, true);
      // `name() { … }`: what follows is a command of its own.
      if (step.subshell.every((each) => each.words.length === 0)) begin(false);
    } else if (take(reader, /\)/y)) {
      // Inside `case`, it ends a pattern.
      if (nested && opens("case") <= opens("esac")) return steps;
      if (step.words.length === 1) Object.assign(step, { words: [], starts: [] });
      begin(false);
    } else {
      step.starts.push(reader.at);
      step.words.push(readWord(reader));
      step.end = reader.at;
    }
  }
  if (nested) throw new ShellSyntaxError("a parenthesis is never closed");
  return steps;
}

export function parseShell(text: string): Step[] {
  return readSteps({ text, at: 0, waiting: [] }, false);
}
