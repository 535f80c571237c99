import type { Trace } from "../../src/model/test-evidence.ts";
import { type CallTree, durationText, flatten } from "./call-tree.ts";
import { labelOf } from "./mermaid-text.ts";

const MESSAGES = 60;

/** The call tree as a Mermaid sequence diagram, with a column for each file. A large tree loses its deepest calls. */
export function sequenceOf({ callees }: Trace, { roots }: CallTree): { source: string; leftOut: number } {
  const all = flatten(roots);
  // The sort is stable, so a call that is kept always has its caller kept too.
  const kept = new Set(all.toSorted(([, a], [, b]) => a - b).slice(0, MESSAGES));
  const rows = all.filter((row) => kept.has(row));

  const columns = new Map<string, string>();
  const callers: string[] = [];
  const lines: string[] = [];
  const returnTo = (depth: number): void => {
    while (callers.length > depth) lines.push(`deactivate ${callers.pop()}`);
  };
  for (const [{ callee, calls, total }, depth] of rows) {
    const { file = "?", name = "?" } = callees[callee] ?? {};
    const column = columns.get(file) ?? `F${columns.size}`;
    columns.set(file, column);
    returnTo(depth);
    const times = calls === 1 ? "" : calls === 0 ? " resumed" : ` ×${calls}`;
    lines.push(`${callers.at(-1) ?? "T"}->>+${column}: ${labelOf(name)}${times} · ${durationText(total)}`);
    callers.push(column);
  }
  returnTo(0);
  const heads = [...columns].map(([file, column]) => `participant ${column} as ${labelOf(file, 28)}`);
  return {
    source: ["sequenceDiagram", "participant T as the test", ...heads, ...lines].join("\n  "),
    leftOut: all.length - rows.length,
  };
}
