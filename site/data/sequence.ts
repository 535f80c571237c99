import type { Callee } from "../../src/model/test-evidence.ts";
import { durationText } from "./call-tree.ts";
import type { Call } from "./calls.ts";
import { labelOf } from "./mermaid-text.ts";

const MESSAGES = 60;
const COLUMNS = 10;

interface Message {
  call: Call;
  count: number;
  total: number;
  /** Index of the last event of its last call. */
  last: number;
  depth: number;
}

/** One for each call, but for one function that one caller calls again and again with nothing in between. */
function messagesOf(calls: Call[]): Message[] {
  const messages: Message[] = [];
  const depths = new Map<Call["caller"], number>();
  const isPlain = ({ first, last }: Call): boolean => last === first + 1;
  for (const call of calls) {
    const { callee, caller, shared, first, last, start, end } = call;
    const depth = (depths.get(caller) ?? 0) + 1;
    depths.set(call.id, depth);
    const before = messages.at(-1);
    const isAlike = before?.call.callee === callee && before.call.caller === caller && before.call.shared === shared;
    if (isAlike && isPlain(before.call) && isPlain(call) && before.last + 1 === first) {
      before.count++;
      before.total += end - start;
      before.last = last;
    } else messages.push({ call, count: 1, total: end - start, last, depth });
  }
  return messages;
}

interface Column {
  id: string;
  file: string;
  /** The call whose bar it shows now. */
  holds?: Message;
}

/**
 * The calls as a Mermaid sequence diagram, in the order of time. A column shows one call at a time, so a file gets more
 * columns where its calls overlap. A large trace loses its deepest calls, and those that find no column.
 */
export function sequenceOf(callees: Callee[], calls: Call[]): { source: string; leftOut: number } {
  const all = messagesOf(calls);
  const kept = new Set(all.toSorted((a, b) => a.depth - b.depth).slice(0, MESSAGES));
  const columns: Column[] = [];
  const senders = new Set<string>();
  const lines: string[] = [];
  let drawn = 0;
  const endBefore = (event: number): void => {
    for (const column of columns.toSorted((a, b) => (a.holds?.last ?? 0) - (b.holds?.last ?? 0))) {
      if (!column.holds || column.holds.last >= event) continue;
      lines.push(`deactivate ${column.id}`);
      column.holds = undefined;
    }
  };
  for (const message of all.filter((each) => kept.has(each))) {
    const { call, count, total } = message;
    const { file = "?", name = "?" } = callees[call.callee] ?? {};
    endBefore(call.first);
    const outside = call.caller === "test" && !call.shared ? "T" : "U";
    const from =
      typeof call.caller === "number" ? columns.find(({ holds }) => holds?.call.id === call.caller)?.id : outside;
    const to = columns.find((each) => each.file === file && !each.holds) ?? { id: `F${columns.length}`, file };
    if (!from || (!columns.includes(to) && columns.length === COLUMNS)) continue;
    if (!columns.includes(to)) columns.push(to);
    to.holds = message;
    senders.add(from);
    drawn += count;
    const label = `${labelOf(name, 24)}${count > 1 ? ` ×${count}` : ""} · ${call.unfinished ? "unfinished" : durationText(total)}`;
    lines.push(`${from}${from === "U" ? "-->>" : "->>"}+${to.id}: ${label}`);
  }
  endBefore(Number.POSITIVE_INFINITY);
  const placeOf = ({ file }: Column): number => columns.findIndex((each) => each.file === file);
  const heads = [
    ...(senders.has("U") ? ["participant U as caller unknown"] : []),
    "participant T as the test",
    ...columns
      .toSorted((a, b) => placeOf(a) - placeOf(b))
      .map(({ id, file }) => `participant ${id} as ${labelOf(file, 24)}`),
  ];
  return { source: ["sequenceDiagram", ...heads, ...lines].join("\n  "), leftOut: calls.length - drawn };
}
