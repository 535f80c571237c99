import { z } from "zod";
import type { Project } from "./project.ts";

export interface Call {
  project: Project;
  signal: AbortSignal;
  /** Says how far the work is. */
  tell(step: string): void;
  /** Waits until no other call uses the report's folder. */
  inTurn<Result>(work: () => Promise<Result> | Result): Promise<Result>;
}

export interface Reply<Result> {
  result: Result;
  /** The same for a client that shows only text. */
  lines: (string | undefined)[];
}

export interface Tool<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  description: string;
  /** It runs the project's tests, and writes the report. The others only read. */
  runsTests: boolean;
  input: Input;
  output: Output;
  answer(input: z.output<Input>, call: Call): Promise<Reply<z.input<Output>>>;
}

export const defineTool = <Input extends z.ZodObject, Output extends z.ZodObject>(tool: Tool<Input, Output>): Tool =>
  tool;

export const NO_ACCEPT = "--accept is for a person. Say which change needs accepting, and why.";
export const NO_FLAGS =
  "No flag is passed on, to Proofline or to the runner: one could rewrite a locked file, or show a hidden test.";

/** An unknown argument is refused: if it were dropped, the caller would think that it had been followed. */
export function argumentsOf<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error(issue) {
      if (issue.code !== "unrecognized_keys") return undefined;
      const given = issue.keys.flatMap((key) => [key, (issue.input as Record<string, unknown>)[key]]);
      if (/"(--)?accept\b/.test(JSON.stringify(given))) return NO_ACCEPT;
      const known = `This tool takes only ${Object.keys(shape).join(", ")}.`;
      return issue.keys.includes("args") ? `${NO_FLAGS} ${known}` : known;
    },
  });
}

/** Text that goes on a command line, where it must not read as a flag. */
export const operand = z
  .string()
  .min(1)
  .max(1000)
  .refine((text) => !/^\s*-/.test(text) && !text.includes("\0"), {
    error: ({ input }) => (String(input).includes("--accept") ? NO_ACCEPT : NO_FLAGS),
  });

export function pageShape(limit: number): { limit: z.ZodDefault<z.ZodInt>; offset: z.ZodDefault<z.ZodInt> } {
  return {
    limit: z.int().min(1).max(100).default(limit).describe("List at most this many."),
    offset: z.int().min(0).default(0).describe("Pass over this many first."),
  };
}

/** One page of a list, and how to ask for the rest. */
export function pageOf<Each>(
  all: readonly Each[],
  { limit, offset }: { limit: number; offset: number },
  tool: string,
): { page: Each[]; more?: string } {
  const end = offset + limit;
  const page = all.slice(offset, end);
  if (end < all.length) return { page, more: `${all.length - end} more: call \`${tool}\` again with offset ${end}.` };
  if (offset > 0 && page.length === 0) return { page, more: `There are only ${all.length}. Give a lower offset.` };
  return { page };
}
