// Whether build output was made from the source as it now is.
import { statSync } from "node:fs";
import { decodedMappings, type TraceMap } from "@jridgewell/trace-mapping";
import type { Node } from "oxc-parser";
import { hashText } from "../../model/hash.ts";
import { ParseError, parseJavaScript } from "../../source/javascript/parse.ts";
import { namePath, walk } from "../../source/javascript/walk.ts";
import { mapLinesOf } from "./source-maps.ts";

export interface Text {
  /** In full. */
  file: string;
  /** Relative to the root. */
  path: string;
  text: string;
}

interface Sign {
  sign: string;
  /** From 0. Absent where it may have gone anywhere in the build. */
  line?: number;
}

interface Kept {
  words: string[];
  signs: Sign[];
}

/** A checkout or a copy writes the source and its build in any order. */
const SLACK_MILLISECONDS = 1000;
const REPLACED_NAMES = /^(Import\w*Specifier|TSImportEqualsDeclaration|TSEnumDeclaration|TSModuleDeclaration)$/;
/** Compilers drop these, or work them out. */
const REWRITTEN =
  /^(Import\w+|TS(ImportEquals|Enum)Declaration|TSExportAssignment|Export(AllDeclaration|Specifier)|MetaProperty|JSXAttribute)$/;
/** Compilers spell these out for older targets. */
const LOWERED = /^(\?\?|\*\*|in|=|(\?\?|\*\*|&&|\|\|)=)$/;
/** Compilers add many of these, so only those that came of the same line can vouch for one. */
const ON_ITS_LINE = /^([=!]==?|&&|\|\|)$/;
const UNSPELLED = new Set(["undefined", "constructor"]);
const SPLIT_AT_AWAIT = /^(&&|\|\||!|([-+*/%&|^]|<<|>>>?)=)$/;
const WORD_PAIR = /^\w\w$/;

const readTime = (file: string): number => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function linesOf(text: string): string[] {
  const starts = mapLinesOf(text);
  return starts.map((start, at) => text.slice(start, starts[at + 1]).replace(/[\r\n]+$/, ""));
}

const splitsWord = (line: string, column: number): boolean =>
  column > 0 && WORD_PAIR.test(line.slice(column - 1, column + 1));

/** Whether the map points past a line's end or into a word, as it does once text has moved. */
function pointsAstray(built: string, map: TraceMap, index: number, source: string): boolean {
  const lines = linesOf(source.replace(/^\uFEFF/, ""));
  const builtLines = linesOf(built);
  return decodedMappings(map).some((segments, at) =>
    segments.some(([builtColumn, from, line = 0, column = 0]) => {
      if (from !== index) return false;
      const text = lines[line];
      if (text === undefined || column > text.length) return true;
      return splitsWord(text, column) && !splitsWord(builtLines[at] ?? "", builtColumn);
    }),
  );
}

/** A literal by its value, or an operator: what is the same however it is spelled. */
function signOf(node: Node): string | undefined {
  if (node.type === "Literal") return "regex" in node || "bigint" in node ? undefined : JSON.stringify(node.value);
  return "operator" in node && !LOWERED.test(node.operator) ? node.operator : undefined;
}

const anchorOf = (node: Node): number => ("right" in node ? node.right : node).start;

const isText = (node: Node): boolean =>
  node.type === "TemplateLiteral" ||
  (node.type === "Literal" && typeof node.value === "string") ||
  (node.type === "BinaryExpression" && node.operator === "+" && (isText(node.left) || isText(node.right)));

/** The words, literals and operators of a source that a compiler has to carry over. */
function keptOf({ path, text }: Text): Kept {
  const { program, lineOf } = parseJavaScript(path, text);
  const replaced = new Set(["process"]);
  walk(program, (node) => {
    const name = "local" in node ? node.local : "id" in node ? node.id : undefined;
    if (REPLACED_NAMES.test(node.type) && name?.type === "Identifier") replaced.add(name.name);
  });
  const words: string[] = [];
  const signs = new Map<string, Sign>();
  walk(program, (node, parent) => {
    if (REWRITTEN.test(node.type) || (node.type === "PropertyDefinition" && !node.value)) return false;
    if (parent && "source" in parent && parent.source === node) return false;
    // A build may define a variable, and work out what it is compared with.
    if (node.type === "BinaryExpression" && /process\.env|import\.meta/.test(text.slice(node.start, node.end)))
      return false;
    const isCalled = parent?.type === "CallExpression" && parent.callee === node;
    const [root = "", ...keys] = namePath(node) ?? [];
    // A member of a const enum, or a constant of the build, becomes its value.
    const mayBeInlined = replaced.has(root) || (keys.length > 0 && /^[A-Z]/.test(root));
    if (mayBeInlined && !(isCalled && keys.length > 0)) return false;
    if (node.type === "Identifier" && node.name !== "this") words.push(node.name);
    if (node.type === "TemplateElement") words.push(...(node.value.raw.replace(/\\[\w{}]*/g, " ").match(/\w+/g) ?? []));
    const isKey = parent && "key" in parent && parent.key === node;
    // A change to a private field, or to a member of `super`, may become a call.
    const target = node.type === "AssignmentExpression" ? node.left : node.type === "UpdateExpression" && node.argument;
    const isCall = target && /#|^super\b/.test(text.slice(target.start, target.end));
    const sign = isKey || isCall || (node.type === "BinaryExpression" && isText(node)) ? undefined : signOf(node);
    if (sign)
      signs.set(`${node.start}:${node.end}`, {
        sign,
        line: ON_ITS_LINE.test(sign) ? lineOf(anchorOf(node)) - 1 : undefined,
      });
    return true;
  });
  return { words: words.filter((word) => /^[\w$]+$/.test(word) && !UNSPELLED.has(word)), signs: [...signs.values()] };
}

/** Whether the source holds a word that the build has nowhere, or a literal or operator more often than the build. */
function holdsMore({ words, signs }: Kept, built: Text, map: TraceMap): boolean {
  if ([...new Set(words)].some((word) => !built.text.includes(word))) return true;
  const parsed = parseJavaScript(built.path, built.text);
  const mapped = decodedMappings(map);
  const counts = new Map<string, number>();
  function add(key: string, step: number): number {
    counts.set(key, (counts.get(key) ?? 0) + step);
    return counts.get(key) as number;
  }
  const segmentsIn = (from: number, to: number) => mapped.slice(parsed.lineOf(from) - 1, parsed.lineOf(to)).flat();
  // The compiler's own helpers, which map to nothing, would hide an edit.
  for (const statement of parsed.program.body.filter(({ start, end }) => segmentsIn(start, end).length > 0))
    walk(statement, (node) => {
      const sign = signOf(node);
      if (!sign) return;
      add(sign, 1);
      if (!ON_ITS_LINE.test(sign)) return;
      for (const line of new Set(segmentsIn(node.start, node.end).map((each) => each[2]))) add(`${line} ${sign}`, 1);
    });
  // An expression that awaits is spelled out as jumps for ES5.
  const hasJumps = built.text.includes("__generator");
  const lines = new Set(mapped.flat().map((each) => each[2]));
  return signs.some(({ sign, line }) => {
    if (hasJumps && SPLIT_AT_AWAIT.test(sign)) return false;
    return add(sign, -1) < 0 || (line !== undefined && lines.has(line) && add(`${line} ${sign}`, -1) < 0);
  });
}

/** Only what no compiler can have made counts as a difference. */
function differs(built: Text, map: TraceMap, index: number, source: Text): boolean {
  // A bundler drops code, and a minifier rewrites it. Their maps have several sources, or the names that they changed.
  if (map.sources.length > 1 || map.names.length > 0) return false;
  if (pointsAstray(built.text, map, index, source.text)) return true;
  let kept: Kept | undefined;
  try {
    kept = keptOf(source);
    return holdsMore(kept, built, map);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    // A source that was built could be parsed. A build that cannot be, as with JSX left in, tells nothing.
    return kept === undefined;
  }
}

/**
 * Why the build cannot stand for its source at `index` of the map, if it cannot. By default tsc leaves the source's text
 * out of the map. Times alone would then mislead: git touches files, and an incremental build passes over those.
 */
export function whyStale(built: Text, map: TraceMap, index: number, source: Text): string | undefined {
  const builtFrom = map.sourcesContent?.[index];
  if (typeof builtFrom === "string")
    return hashText(builtFrom) === hashText(source.text)
      ? undefined
      : `The tests loaded ${built.path}, which was built from another version of it. Build, then run again.`;
  if (readTime(source.file) <= readTime(built.file) + SLACK_MILLISECONDS) return undefined;
  if (!differs(built, map, index, source)) return undefined;
  return `The tests loaded ${built.path}, which is older than it and does not match it. Build afresh, then run again.`;
}
