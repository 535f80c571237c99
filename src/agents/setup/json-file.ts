// Changes one value in a user's JSON file, and leaves its comments, order, indent and line ends as they are.
import { applyEdits, type JSONPath, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { UsageError } from "../../model/errors.ts";
import { isFields } from "../hooks/dialects/dialect.ts";

export interface JsonFile {
  text(): string;
  get(...path: JSONPath): unknown;
  /** Empty where there is none. */
  list(...path: JSONPath): unknown[];
  /** Undefined removes the value. */
  set(path: JSONPath, value: unknown): void;
  append(path: JSONPath, value: unknown): void;
}

/** Throws a UsageError for text that the agent could not read either, and later for a value of the wrong kind. */
export function parseJsonFile(name: string, given: string | undefined, comments: boolean): JsonFile {
  let text = given?.trim() ? given : "{}\n";
  const refusal = (cause: string): UsageError =>
    new UsageError(`${name} was left as it is: ${cause}. Fix it, then try again.`);
  const errors: ParseError[] = [];
  let root: unknown = parse(text, errors, { disallowComments: !comments, allowTrailingComma: comments });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split("\n").length;
    throw refusal(`it is not JSON (${printParseErrorCode(error.error)} on line ${line})`);
  }
  if (!isFields(root)) throw refusal("it is not a JSON object");
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const insertSpaces = !indent.startsWith("\t");
  const formattingOptions = { insertSpaces, tabSize: indent.length, eol: text.includes("\r\n") ? "\r\n" : "\n" };

  function get(...path: JSONPath): unknown {
    return path.reduce((value: unknown, key, depth) => {
      if (value === undefined) return undefined;
      if (typeof key === "number" ? Array.isArray(value) : isFields(value)) return Reflect.get(value as object, key);
      throw refusal(`${path.slice(0, depth).join(".")} is not an object`);
    }, root);
  }
  function list(...path: JSONPath): unknown[] {
    const value = get(...path);
    if (value === undefined || Array.isArray(value)) return value ?? [];
    throw refusal(`${path.join(".")} is not a list`);
  }
  function set(path: JSONPath, value: unknown): void {
    if (JSON.stringify(get(...path)) === JSON.stringify(value)) return;
    text = applyEdits(text, modify(text, path, value, { formattingOptions }));
    root = parse(text);
  }
  function append(path: JSONPath, value: unknown): void {
    if (get(...path) === undefined) set(path, [value]);
    else set([...path, list(...path).length], value);
  }
  return { text: () => text, get, list, set, append };
}
