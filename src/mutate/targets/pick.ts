// A fair set of functions to have two writers test: neither trivial nor huge, and open to a unit test.

import { z } from "zod";
import { isAnonymous } from "../../model/anonymous.ts";
import { groupBy } from "../../model/lists.ts";
import { plural } from "../../model/phrases.ts";
import { walk } from "../../source/javascript/walk.ts";
import { holderOf, type MutableFile } from "../plan/mutable-file.ts";
import type { Edit, FunctionSpan } from "../plan/mutant.ts";
import { seededOrder } from "../plan/plan.ts";
import { functionKey } from "../plan/test-files.ts";
import { type Obstacle, obstacleFinder } from "./reach.ts";

export const LIMITS = { leastLines: 15, mostLines: 80, leastBranches: 3, leastPoints: 6 };

export const REASONS = {
  "too-short": `under ${LIMITS.leastLines} lines`,
  "too-long": `over ${LIMITS.mostLines} lines`,
  "few-branches": `under ${LIMITS.leastBranches} branches`,
  "few-points": `under ${LIMITS.leastPoints} mutable points`,
  unnamed: "with no name of their own",
  "not-exported": "that a test cannot call",
  unmockable: "with a dependency that cannot be mocked",
  "not-drawn": "fit, but not drawn with this seed",
};

export interface Measured {
  file: string;
  name: string;
  line: number;
  lines: number;
  branches: number;
  /** The places that have a mutant. */
  points: number;
}
export interface LeftOut extends Measured {
  reason: keyof typeof REASONS;
  detail: string;
}
export interface Targets {
  seed: number;
  targets: Measured[];
  leftOut: LeftOut[];
}

/** All that `mutate` and `compare` need of the file that `targets` writes, so a list can be edited by hand. */
export const targetsFileSchema = z.object({
  targets: z.array(z.object({ file: z.string(), name: z.string() })).min(1),
});

const DECISIONS = /^(If|For|ForIn|ForOf|While|DoWhile)Statement$|^(Conditional|Logical)Expression$|^CatchClause$/;
const LUA_TEXT = /--\[(=*)\[[\s\S]*?\]\1\]|--.*|\[(=*)\[[\s\S]*?\]\2\]|"(?:\\[\s\S]|[^"\\])*"|'(?:\\[\s\S]|[^'\\])*'/g;

/** Where each decision of the file stands. */
function decisionsOf({ parsed, text }: MutableFile): number[] {
  if (!parsed) {
    const code = text.replace(LUA_TEXT, (found) => " ".repeat(found.length));
    return [...code.matchAll(/\b(if|elseif|while|for|until|and|or)\b/g)].map(({ index }) => index);
  }
  const offsets: number[] = [];
  walk(parsed.program, (node) => {
    if (DECISIONS.test(node.type) || (node.type === "SwitchCase" && node.test)) offsets.push(node.start);
  });
  return offsets;
}

function luaObstacle({ text }: MutableFile, { name, start, end }: FunctionSpan): Obstacle | undefined {
  const isLocal = /^local\b/.test(text.slice(start, start + 6));
  const isHandedOut = new RegExp(`(=|^return)\\s*${name.replace(/\W/g, "\\$&")}\\b(?!\\s*\\()`, "m").test(text);
  if (isLocal && !isHandedOut) return { reason: "not-exported", detail: "local" };
  const locals = [...text.matchAll(/^local (\w+)\b/gm)].map(([, each]) => each);
  const isVariable = (each?: string): boolean => new RegExp(`^\\s+${each}\\s*=[^=]`, "m").test(text);
  const variable = locals.find((each) => isVariable(each) && new RegExp(`\\b${each}\\b`).test(text.slice(start, end)));
  return variable ? { reason: "unmockable", detail: `depends on the module's variable ${variable}` } : undefined;
}

function objectionTo({ lines, branches, points }: Measured): Pick<LeftOut, "reason" | "detail"> | undefined {
  if (lines < LIMITS.leastLines) return { reason: "too-short", detail: plural(lines, "line") };
  if (lines > LIMITS.mostLines) return { reason: "too-long", detail: plural(lines, "line") };
  if (branches < LIMITS.leastBranches) return { reason: "few-branches", detail: `branches: ${branches}` };
  return points < LIMITS.leastPoints ? { reason: "few-points", detail: plural(points, "mutable point") } : undefined;
}

/** Each function of a file, with the reason where it is no fair target. */
export function assess(file: MutableFile): (Measured | LeftOut)[] {
  const edits = groupBy(file.edits(), (edit) => holderOf(file, edit));
  const decisions = decisionsOf(file);
  const byName = groupBy(file.functions, ({ name }) => name);
  const obstacleTo = file.parsed ? obstacleFinder(file.parsed) : (span: FunctionSpan) => luaObstacle(file, span);
  return file.functions.map((span) => {
    const { name, line, endLine, start, end } = span;
    const points = new Set(edits.get(span)?.map((edit: Edit) => `${edit.start}:${edit.end}`)).size;
    const branches = decisions.filter((offset) => start <= offset && offset < end).length;
    const measured = { file: file.path, name, line, lines: endLine - line + 1, branches, points };
    const isUnnamed = isAnonymous(name) || byName.get(name)?.length !== 1;
    const unnamed = isUnnamed ? ({ reason: "unnamed", detail: "no owner file can name it alone" } as const) : undefined;
    return { ...measured, ...(objectionTo(measured) ?? unnamed ?? obstacleTo(span)) };
  });
}

/** The files take turns, so that one large file cannot fill the set. */
export function pickTargets(functions: (Measured | LeftOut)[], count: number, seed: number): Targets {
  const fit = seededOrder(
    functions.filter((each) => !("reason" in each)),
    ({ file, name }) => functionKey(file, name),
    seed,
  );
  const turns = [...groupBy(fit, ({ file }) => file).values()].flatMap((own) =>
    own.map((each, turn) => ({ each, turn })),
  );
  const drawn = new Set(
    turns
      .sort((a, b) => a.turn - b.turn)
      .slice(0, count)
      .map(({ each }) => each),
  );
  const undrawn = { reason: "not-drawn", detail: `seed ${seed}` } as const;
  return {
    seed,
    targets: functions.filter((each) => drawn.has(each)),
    leftOut: functions.filter((each) => !drawn.has(each)).map((each) => ({ ...undrawn, ...each })),
  };
}
