import {
  decodedMappings,
  encodedMappings,
  presortedDecodedMap,
  type SourceMapSegment,
  type TraceMap,
} from "@jridgewell/trace-mapping";
import { MagicString } from "magic-string";
import type { Node, Program } from "oxc-parser";
import { isDirective, isErased } from "../../source/javascript/walk.ts";
import { mapLinesOf } from "./source-maps.ts";

export interface SourceMap {
  version: 3;
  sources: string[];
  sourcesContent?: (string | null)[];
  sourceRoot?: string;
  names: string[];
  mappings: string;
}

export interface Instrumented {
  code: string;
  /** Back to the text that was edited. Lines are never moved, so it matters for columns only. It is made on demand. */
  map(source: string): SourceMap;
  /** The edited text's own map, with its columns moved past what was put in. */
  moved(map: TraceMap): SourceMap;
}

/** Insertions into a text, none with a line break. Make the outer before the inner, and they nest. */
export class Edits {
  readonly #text: MagicString;
  readonly #insertions: [offset: number, length: number][] = [];

  constructor(text: string) {
    this.#text = new MagicString(text);
  }

  before(offset: number, code: string): void {
    this.#text.appendRight(offset, code);
    this.#insertions.push([offset, code.length]);
  }

  after(offset: number, code: string): void {
    this.#text.prependLeft(offset, code);
    this.#insertions.push([offset, code.length]);
  }

  around({ start, end }: { start: number; end: number }, open: string, close: string): void {
    this.before(start, open);
    this.after(end, close);
  }

  #moved(map: TraceMap): SourceMap {
    const insertions = this.#insertions.sort((a, b) => a[0] - b[0]);
    const starts = mapLinesOf(this.#text.original);
    let next = 0;
    const lines = decodedMappings(map).map((segments, line) => {
      const start = starts[line] ?? Number.POSITIVE_INFINITY;
      let shift = 0;
      return segments.map((segment) => {
        for (let each = insertions[next]; each && each[0] <= start + segment[0]; each = insertions[++next])
          if (each[0] >= start) shift += each[1];
        return (shift === 0 ? segment : [segment[0] + shift, ...segment.slice(1)]) as SourceMapSegment;
      });
    });
    const { names, sourcesContent } = map;
    const mappings = encodedMappings(presortedDecodedMap({ version: 3, names, sources: [], mappings: lines }));
    return { version: 3, sources: map.resolvedSources, sourcesContent, names, mappings };
  }

  /** `tail` goes below the last line. A function declared there is hoisted, so even a circular import finds it. */
  finish(tail: string): Instrumented {
    const text = this.#text.append(`\n;${tail}\n`);
    return {
      code: text.toString(),
      map(source) {
        const { mappings } = text.generateMap({ hires: "boundary" });
        return { version: 3, sources: [source], sourcesContent: [text.original], names: [], mappings };
      },
      moved: (map) => this.#moved(map),
    };
  }
}

/** Where a module's own work begins: after its directives and leading imports, whose modules load first. */
export function firstStatement(program: Program): Node | undefined {
  const isPrelude = (node: Node): boolean => node.type === "ImportDeclaration" || isDirective(node);
  return program.body.find((node) => !isPrelude(node) && !isErased(node));
}
