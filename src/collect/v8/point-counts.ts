// How often each point of a file was passed, by V8's nested ranges. V8 counts blocks, so it cannot see that a call
// threw halfway through one, nor whether a default value was used.
import type { IfStatement, Node } from "oxc-parser";
import { countBelow } from "../../model/lists.ts";
import type { Parsed } from "../../source/javascript/parse.ts";
import type { Point } from "../../source/javascript/sites.ts";
import { eachChild, isDirective, isFunction } from "../../source/javascript/walk.ts";

export interface Script {
  url: string;
  /** A function's first range is all of it, and the others are its blocks. */
  functions: { functionName: string; ranges: { startOffset: number; endOffset: number; count: number }[] }[];
}

/** Where the script has the first token of this stretch of the source, if it has any. */
export type Locate = (start: number, end: number) => number | undefined;

/** Gives the indexes of the points that were passed in one load of a script. */
export type PointCounter = (script: Script) => number[];

interface Place {
  offset: number | undefined;
  /** It runs as its class is defined. */
  isStatic: boolean;
}

/** V8 may give both of a class's initializers the same range, so only the syntax tells which one holds a field. */
const STATIC_INITIALIZER = "<static_initializer>";
const INSTANCE_INITIALIZER = "<instance_members_initializer>";

export function isTopLevel({ functionName, ranges }: Script["functions"][number], index: number): boolean {
  return index === 0 && functionName === "" && ranges[0]?.startOffset === 0;
}

function countsIn({ functions }: Script): (place: Place) => number {
  const ranges = functions
    .flatMap(({ functionName, ranges: own }, index) =>
      own.map((range, at) => ({
        ...range,
        functionName,
        isFunction: at === 0 && !isTopLevel({ functionName, ranges: own }, index),
      })),
    )
    .sort((a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset);
  const starts = ranges.map(({ startOffset }) => startOffset);
  return ({ offset, isStatic }) => {
    if (offset === undefined) return 0;
    const otherInitializer = isStatic ? INSTANCE_INITIALIZER : STATIC_INITIALIZER;
    for (let at = countBelow(starts, offset + 1) - 1; at >= 0; at--) {
      const range = ranges[at] as (typeof ranges)[number];
      // Code that begins with a function makes it, and does not call it.
      const isMadeHere = range.isFunction && range.startOffset === offset;
      if (offset < range.endOffset && !isMadeHere && range.functionName !== otherInitializer) return range.count;
    }
    return 0;
  };
}

interface Surroundings {
  /** The innermost block or case, or the program. */
  block: Node;
  isStatic: boolean;
}

/** By the offset at which a node, or an empty block's point, starts. */
function surroundingsIn({ program }: Parsed): { around: Map<number, Surroundings>; ifs: Map<number, IfStatement> } {
  const around = new Map<number, Surroundings>();
  const ifs = new Map<number, IfStatement>();
  function visit(node: Node, outer: Surroundings): void {
    if (!around.has(node.start)) around.set(node.start, outer);
    if (node.type === "IfStatement") ifs.set(node.start, node);
    let inner = outer;
    if (node.type === "BlockStatement" || node.type === "SwitchCase") inner = { ...outer, block: node };
    else if (isFunction(node)) inner = { ...outer, isStatic: false };
    else if (node.type === "StaticBlock") inner = { block: node, isStatic: true };
    else if (node.type === "PropertyDefinition") inner = { ...outer, isStatic: node.static };
    if (node.type === "BlockStatement") around.set(node.end - 1, inner);
    if (node.type === "SwitchCase" && node.consequent.length === 0) around.set(node.end, inner);
    eachChild(node, (child) => visit(child, inner));
  }
  visit(program, { block: program, isStatic: false });
  return { around, ifs };
}

function entryOf(body: Node): number {
  if (body.type !== "BlockStatement") return body.start;
  return body.body.find((each) => !isDirective(each))?.start ?? body.end - 1;
}

export function pointCounter(parsed: Parsed, points: readonly Point[], locate: Locate): PointCounter {
  const { around, ifs } = surroundingsIn(parsed);

  /** A statement that the compiler erased is passed when the next in its block is, and an empty block when it opens. */
  function placeAt(start: number, end?: number): Place {
    const { block = parsed.program, isStatic = false } = around.get(start) ?? {};
    if (end !== undefined) return { offset: locate(start, end), isStatic };
    const offset = locate(start, block.end) ?? (block === parsed.program ? undefined : locate(block.start, block.end));
    // A file of re-exports has one point, which says that it was loaded.
    return { offset: offset ?? (points.length === 1 && points[0]?.function === -1 ? 0 : undefined), isStatic };
  }

  const places = points.map(({ form, start, end }) => {
    const consequent = form === "else" ? ifs.get(start)?.consequent : undefined;
    return {
      place: placeAt(start, form === "expression" ? end : undefined),
      less: consequent && placeAt(entryOf(consequent)),
    };
  });
  return (script) => {
    const countAt = countsIn(script);
    // A missing `else` was taken if its `if` ran more often than the consequent.
    return places.flatMap(({ place, less }, index) => (countAt(place) > (less ? countAt(less) : 0) ? index : []));
  };
}
