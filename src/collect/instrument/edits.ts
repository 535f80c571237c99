import { MagicString } from "magic-string";
import type { Node, Program } from "oxc-parser";
import { isDirective, isErased } from "../../source/javascript/walk.ts";

export interface Instrumented {
  code: string;
  /** Lines are never moved, so the map matters for columns only. It is made on demand. */
  map(source: string): { version: 3; sources: string[]; sourcesContent: string[]; names: string[]; mappings: string };
}

/** Insertions into a text, none with a line break. Make the outer before the inner, and they nest. */
export class Edits {
  readonly #text: MagicString;

  constructor(text: string) {
    this.#text = new MagicString(text);
  }

  before(offset: number, code: string): void {
    this.#text.appendRight(offset, code);
  }

  after(offset: number, code: string): void {
    this.#text.prependLeft(offset, code);
  }

  around({ start, end }: { start: number; end: number }, open: string, close: string): void {
    this.before(start, open);
    this.after(end, close);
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
    };
  }
}

/** Where a module's own work begins: after its directives and leading imports, whose modules load first. */
export function firstStatement(program: Program): Node | undefined {
  const isPrelude = (node: Node): boolean => node.type === "ImportDeclaration" || isDirective(node);
  return program.body.find((node) => !isPrelude(node) && !isErased(node));
}
