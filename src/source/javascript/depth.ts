// The native parser recurses, and ends the whole process when its stack runs out. So a text is first skimmed for how deep
// it may be: brackets, and chains of operators, `else if`s or tags. The skim is no parser, and only has to be roughly right.
import { type Node, visitorKeys } from "oxc-parser";

/** In units of about 200 bytes of the parser's stack, as one `+` takes. */
const BRACKET = 20;
const NESTING = 4;
/** A union type may list thousands of names, and nests nothing. */
const UNION = 0.25;
/** Half of what a worker thread has. */
export const MOST_UNITS = 10_000;
/** Levels of the tree that our own recursive walks have room for. */
export const MOST_LEVELS = 1000;

const TOKEN =
  /\s*(?:\/\/.*|\/\*[\s\S]*?\*\/|([\w$#\u0080-\uffff]+)|("[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"|'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*')|([=!<>]==?|\|\||=>|<\/|\/>|[\s\S]))/y;
const REGEX_REST = /(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//y;
const TEMPLATE_STOP = /\\[\s\S]|`|\$\{/g;
const HEADS = new Set(["if", "while", "for", "with"]);
/** Words that the rest of an expression or a statement nests in. */
const PREFIXES = new Set("new await yield typeof void delete keyof do return throw case default".split(" "));
const INFIXES = new Set("in instanceof as satisfies extends".split(" "));

interface Level {
  /** The units of the levels around it. */
  around: number;
  /** Of the expression so far, of a chain of `else`, and of open tags and type arguments. */
  run: number;
  elses: number;
  tags: number;
  typeArguments: number;
  opener: "head" | "template" | "bracket";
}

/** Past the template's end or its next `${`. */
function skipTemplate(text: string, from: number): number {
  TEMPLATE_STOP.lastIndex = from;
  for (let stop = TEMPLATE_STOP.exec(text); stop; stop = TEMPLATE_STOP.exec(text))
    if (!stop[0].startsWith("\\")) return TEMPLATE_STOP.lastIndex;
  return text.length;
}

/** The most stack that parsing may need, and where. It stops counting past `MOST_UNITS`. */
export function skimDepth(text: string): { units: number; offset: number } {
  const outer: Level[] = [];
  let level: Level = { around: 0, run: 0, elses: 0, tags: 0, typeArguments: 0, opener: "bracket" };
  const total = (): number => level.around + level.run + level.elses + (level.tags + level.typeArguments) * 2 * NESTING;
  function open(opener: Level["opener"]): void {
    outer.push(level);
    level = { around: total() + BRACKET, run: 0, elses: 0, tags: 0, typeArguments: 0, opener };
  }
  const deepest = { units: 0, offset: 0 };
  let previous = "";
  let followsValue = false;
  for (let at = 0; at < text.length && deepest.units <= MOST_UNITS; ) {
    TOKEN.lastIndex = at;
    const match = TOKEN.exec(text);
    if (!match) break;
    at = TOKEN.lastIndex;
    const word = match[1];
    const sign = match[3];
    if (word === undefined && sign === undefined && match[2] === undefined) continue;
    let isValue = sign === undefined;
    level.run += sign === "|" || previous === "|" ? UNION : 1;
    if (followsValue && match[2] !== undefined) level.run = 0;
    if (word !== undefined && previous !== ".") {
      // A word after a value starts the next statement.
      if ((followsValue && !INFIXES.has(word)) || word === "case") level.run = 0;
      if (word === "else") level.elses += 2 * NESTING;
      if (word === "if" && previous !== "else") level.elses = 0;
      if (PREFIXES.has(word) || HEADS.has(word)) level.run += NESTING;
      const isType = word === "void" && (previous === ":" || previous === "=>");
      isValue = isType || (!PREFIXES.has(word) && !INFIXES.has(word) && word !== "else");
    } else if (sign === "(" || sign === "[" || sign === "{") open(HEADS.has(previous) ? "head" : "bracket");
    else if (sign === "`" || sign === ")" || sign === "]" || sign === "}") {
      const closed = sign === "`" ? "template" : level.opener;
      if (sign !== "`") level = outer.pop() ?? level;
      if (closed === "template") at = skipTemplate(text, at);
      isValue = closed !== "head" && !(closed === "template" && text[at - 1] === "{");
      if (closed === "template" && !isValue) open("template");
    } else if (sign === ",") level.run = 0;
    else if (sign === ";") level.run = level.tags = level.typeArguments = 0;
    else if (sign === "<") {
      if (/\w/.test(text[at - 2] ?? "")) level.typeArguments++;
      else if (/[A-Za-z>]/.test(text[at] ?? "")) level.tags++;
    } else if (sign === ">" && level.typeArguments > 0) {
      level.typeArguments--;
      isValue = true;
    } else if (sign === "</" || sign === "/>") {
      level.tags &&= level.tags - 1;
      level.run = 0;
    } else if (sign === "/" && !followsValue) {
      REGEX_REST.lastIndex = at;
      isValue = REGEX_REST.test(text);
      if (isValue) at = REGEX_REST.lastIndex;
    } else if (sign === "=" || sign === "=>" || sign === "?" || sign === ":" || sign === "*") level.run += NESTING;
    previous = word ?? sign ?? "";
    followsValue = isValue;
    if (total() > deepest.units) {
      deepest.units = total();
      deepest.offset = at;
    }
  }
  return deepest;
}

/** A node that lies deeper than `MOST_LEVELS`, if there is one. It goes level by level, and so needs no stack. */
export function findTooDeep(root: Node): Node | undefined {
  let nodes = [root];
  for (let depth = 0; depth < MOST_LEVELS && nodes.length > 0; depth++) {
    nodes = nodes.flatMap((node) =>
      (visitorKeys[node.type] ?? []).flatMap((key) => Reflect.get(node, key) ?? []).filter(Boolean),
    );
  }
  return nodes[0];
}
