// Cuts hidden tests' words from sentences and from the work list, which may be older than the lock or quote a tool.
import { type WorkList, workList } from "../../analyse/queries/next.ts";
import type { Evidence } from "../../model/evidence.ts";
import { HIDDEN_FAILURE, HIDDEN_UNPLACED } from "../../model/phrases.ts";
import type { Work, WorkItem } from "../../model/work.ts";
import type { Hidden } from "./hidden.ts";

const HIDDEN_NOT_LOADED =
  "It did not load. It is hidden, so its error is not shown, but a fault in the code that it imports is enough. Mend the other items first, and tell a person if this one stays.";

/** Enough of an error to know it again in a sentence that was shortened. */
const KNOWN_BY = 60;

/** Where a path ends that is followed by more than the rest of a list: by a test's name, or an error. */
function endOfMention(text: string, path: string): number | undefined {
  for (let at = text.indexOf(path); at >= 0; at = text.indexOf(path, at + 1)) {
    const end = at + path.length;
    if (at === 0 || !/^(, | and |\. |\.?$|\))/.test(text.slice(end))) return end;
  }
  return undefined;
}

/** Gives a function that cuts from a reason, note or message whatever may quote a hidden test. */
export function censorFor(hidden: Hidden | undefined, evidence?: Evidence): (text: string) => string {
  if (!hidden) return (text) => text;
  const { isHidden, files } = hidden;
  const parts = evidence?.parts ?? [];
  const testFiles = new Set(parts.flatMap((part) => part.testFiles.map(({ path }) => path)));
  const paths = [...new Set([...files, ...[...testFiles].filter(isHidden)])];
  const faults = parts.flatMap((part) => part.faults).filter(({ file }) => !isHidden(file));
  const startOf = (message: string): string => (message.trim().split("\n", 1)[0] as string).slice(0, KNOWN_BY);
  const unplaced = faults
    .filter(({ kind, file }) => kind === "error" && !testFiles.has(file))
    .map(({ message }) => startOf(message))
    .filter(Boolean);

  return (text) => {
    if (unplaced.some((start) => text.includes(start))) return HIDDEN_UNPLACED;
    const ends = paths.flatMap((path) => endOfMention(text, path) ?? []);
    if (ends.length > 0 && !text.endsWith(HIDDEN_FAILURE))
      return `${text.slice(0, Math.min(...ends))}: ${HIDDEN_FAILURE}`;
    // The note on a common excuse gives a test as its example, without its file.
    return text.replace(/^(One excuse, .*?) For example, .*/s, "$1");
  };
}

export function censoredWorkList(work: Work, limit: number, hidden: Hidden | undefined, evidence?: Evidence): WorkList {
  const list = workList(work, { limit, isHidden: hidden?.isHidden });
  if (!hidden) return list;
  const censor = censorFor(hidden, evidence);
  const censored = (item: WorkItem): WorkItem => {
    if (item.code === "collection-failed" && hidden.isHidden(item.file)) return { ...item, message: HIDDEN_NOT_LOADED };
    // Below its first line, the message for a crash is the end of what any test printed.
    const quotesRunner = item.kind === "missing-data" || (item.kind === "failure" && item.name === null);
    return { ...item, message: censor(quotesRunner ? (item.message.split("\n", 1)[0] as string) : item.message) };
  };
  return { ...list, items: list.items.map(censored) };
}
