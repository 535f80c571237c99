// Reads all that can be read of a project's marks. They change no fact, so damage is told and never thrown.
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { z } from "zod";
import { messageOf } from "./errors.ts";
import { parseJson } from "./json.ts";
import { judgmentSchema, removalSchema } from "./judgments.ts";
import { groupBy } from "./lists.ts";
import { type Merged, mergeJudgments, type Version } from "./merge-judgments.ts";

export interface ReadJudgments extends Merged {
  /** Why some marks could not be read. A file written without them would lose them. */
  damage?: string;
  /** It holds a merge conflict, and these are the marks of both sides. */
  conflict?: true;
}

const NEXT_STEP = "Correct it, or restore it from git.";
const CONFLICT = /^<{7}(?: .*)?\n([\s\S]*?)(?:^\|{7}(?: .*)?\n[\s\S]*?)?^={7}\n([\s\S]*?)^>{7}(?: .*)?$/gm;

const frameSchema = z.object({
  format: z.literal("proofline-judgments"),
  formatVersion: z.literal(1),
  judgments: z.array(z.unknown()),
  removed: z.array(z.unknown()).default([]),
});

function orNothing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The entries that are whole in a text that is not JSON, such as one that was cut short. */
function wholeVersionsIn(content: string): Version[] {
  // Brackets without end would overflow the parser's stack.
  const tree = orNothing(() => parseTree(content));
  if (!tree || findNodeAtLocation(tree, ["formatVersion"])?.value !== 1) return [];
  const entries = (key: string, schema: z.ZodType<Version>): Version[] =>
    (findNodeAtLocation(tree, [key])?.children ?? []).flatMap(
      ({ offset, length }) => orNothing(() => schema.parse(JSON.parse(content.slice(offset, offset + length)))) ?? [],
    );
  return [...entries("judgments", judgmentSchema), ...entries("removed", removalSchema)];
}

function versionsIn(content: string, fileName: string, faults: string[]): Version[] {
  function checked<Value>(schema: z.ZodType<Value>, value: unknown, ...path: (string | number)[]): Value[] {
    const { success, data, error } = schema.safeParse(value);
    if (success) return [data];
    const [issue] = error.issues;
    const place = [...path, ...(issue?.path ?? [])].join(".") || "the top level";
    faults.push(`${fileName}: ${place}: ${issue?.message}. ${NEXT_STEP}`);
    return [];
  }
  try {
    return checked(frameSchema, parseJson(content, fileName, NEXT_STEP)).flatMap(({ judgments, removed }) => [
      ...judgments.flatMap((each, at) => checked(judgmentSchema, each, "judgments", at)),
      ...removed.flatMap((each, at) => checked(removalSchema, each, "removed", at)),
    ]);
  } catch (error) {
    faults.push(messageOf(error));
    return wholeVersionsIn(content);
  }
}

export function parseJudgments(content: string, fileName: string): ReadJudgments {
  const isConflict = /^<{7}/m.test(content);
  const sides = isConflict
    ? ["$1", "$2"].map((side) => content.replaceAll("\r\n", "\n").replace(CONFLICT, side))
    : [content];
  const faults: string[] = [];
  const versions = sides.flatMap((side) => versionsIn(side, fileName, faults));
  // Two states of a mark in one file come from two branches, so the later time does not mean that its writer saw the other.
  const rivals = [...groupBy(versions, ({ id }) => id).values()].flatMap((same) =>
    same.some(({ at }) => at !== same[0].at) ? same.map((each) => ({ replaces: [], ...each })) : same,
  );
  const merged = mergeJudgments(rivals);
  if (faults.length === 0) return isConflict ? { ...merged, conflict: true } : merged;
  return { ...merged, damage: isConflict ? `${fileName} holds a merge conflict. Keep both sides' marks.` : faults[0] };
}
