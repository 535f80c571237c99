import { groupBy } from "../../src/model/lists.ts";
import { listSome } from "../../src/model/phrases.ts";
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

/** One caller's calls that were all under way at one moment, by the first of them. Only a call that paused can wait beside another. */
function overlapsOf(messages: Message[]): Map<Message, Message[]> {
  const paused = messages.filter(({ call }) => call.running.length > 1 || call.unfinished);
  const overlaps = new Map<Message, Message[]>();
  for (const siblings of groupBy(paused, ({ call }) => `${call.caller} ${call.shared}`).values()) {
    let group: Message[] = [];
    let firstEnd = -1;
    for (const message of siblings) {
      if (message.call.first < firstEnd) {
        group.push(message);
        overlaps.set(group[0] as Message, group);
        firstEnd = Math.min(firstEnd, message.last);
      } else {
        group = [message];
        firstEnd = message.last;
      }
    }
  }
  return overlaps;
}

function overlapText(callees: Callee[], group: Message[]): string {
  const names = [...groupBy(group, ({ call }) => callees[call.callee]?.name ?? "?")].map(
    ([name, { length }]) => `${labelOf(name, 24)}${length > 1 ? ` ×${length}` : ""}`,
  );
  return `side by side · ${listSome(names)}`;
}

interface Column {
  id: string;
  file: string;
  /** The call whose bar it shows now, or that it is kept free for. */
  holds?: Message;
}

/**
 * The calls as a Mermaid sequence diagram, in the order of time. A column shows one call at a time, so a file gets more
 * columns where its calls overlap. The second of two such calls begins below all that the first calls at once, so a
 * note names both above the first. A large trace loses its deepest calls, and those that find no column.
 */
export function sequenceOf(callees: Callee[], calls: Call[]): { source: string; leftOut: number } {
  const all = messagesOf(calls);
  const kept = new Set(all.toSorted((a, b) => a.depth - b.depth).slice(0, MESSAGES));
  const overlaps = overlapsOf(all);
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
  const columnFor = (message: Message): Column | undefined => {
    const file = callees[message.call.callee]?.file ?? "?";
    const found =
      columns.find(({ holds }) => holds === message) ?? columns.find((each) => each.file === file && !each.holds);
    if (found) return Object.assign(found, { holds: message });
    if (columns.length === COLUMNS) return undefined;
    columns.push({ id: `F${columns.length}`, file, holds: message });
    return columns.at(-1);
  };
  for (const message of all.filter((each) => kept.has(each))) {
    const { call, count, total } = message;
    const { name = "?" } = callees[call.callee] ?? {};
    endBefore(call.first);
    const outside = call.caller === "test" && !call.shared ? "T" : "U";
    const from =
      typeof call.caller === "number" ? columns.find(({ holds }) => holds?.call.id === call.caller)?.id : outside;
    const to = from && columnFor(message);
    if (!to) continue;
    const group = overlaps.get(message);
    if (group) {
      // They take their columns now, before the first one's callees use them up.
      const taken = group.filter((each) => kept.has(each)).flatMap((each) => columnFor(each) ?? []);
      lines.push(`Note over ${from},${taken.at(-1)?.id}: ${overlapText(callees, group)}`);
    }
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
