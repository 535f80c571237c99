// What `points.ts` finds in a file.
import type { Node } from "oxc-parser";
import type { SourceFunction } from "./functions.ts";
import type { FunctionNode } from "./walk.ts";

export interface Point {
  /**
   * A probe goes in as a statement at `start`, around the expression up to `end`, or as a missing `else` at `end`. A
   * component's markup has no place for one until it is compiled.
   */
  form: "statement" | "expression" | "else" | "markup";
  start: number;
  end: number;
  /** The line that it covers, or 0. */
  line: number;
  /** Indexes into `functions` and `branches`, or -1. */
  function: number;
  branch: number;
  /** The text that runs only if the point is passed. For the first point of a block, that is the whole block. */
  span: Span;
  /** The statement or expression that it is for. Absent where it only marks the entry of a block. */
  node?: Node;
  /** What it is the entry of, where it is one. */
  entry?: Entry;
  /** It is the entry of a loop's body. */
  repeats?: boolean;
  /** It only shows that a file with nothing else to count was loaded. */
  onLoad?: boolean;
  /** It runs whenever the code around it does, as the first operand of `&&`. */
  eager?: boolean;
  /** The statement before it in its list. For a missing `else`, the entry of the consequent. */
  after?: Point;
}

export interface Span {
  start: number;
  end: number;
}
type Entry = "function" | "case" | "block";

export type Site =
  | Point
  /** Around a body that is a single statement, so that a probe fits in. */
  | { form: "braces"; start: number; end: number }
  | BodySite;

/** The body of a function or of a closure in it, which a trace wraps. */
export interface BodySite {
  form: "body";
  node: FunctionNode;
  function: number;
  /** From a method's key on. */
  span: Span;
}

export interface Points {
  /** Outer before inner. */
  sites: Site[];
  points: Point[];
  functions: SourceFunction[];
  /** Functions left out by an ignore comment. */
  ignored: SourceFunction[];
  branches: { line: number; key: string }[];
}
