// The work list as a tool gives it.
import { z } from "zod";
import { type WorkList, workList } from "../../analyse/queries/next.ts";
import type { Evidence } from "../../model/evidence.ts";
import { type Work, type WorkItem, workItemSchema } from "../../model/work.ts";
import { colorsFor, plain } from "../../render/terminal-text.ts";
import { itemLines } from "../../render/terminal-work.ts";
import { censorFor, type Hidden } from "./hidden.ts";

const LONGEST_NAME = 200;
const LONGEST_SENTENCE = 400;
const MOST_SENTENCES = 9;
/** A way out that is for a person. An agent that took it would only hide its own typo. */
const OR_EXCLUDE = /,? or add (it|the file) to sources\.exclude( in proofline\.config\.json)?/;
const HIDDEN_NOT_LOADED =
  "It did not load. It is hidden, so its error is not shown, but a fault in the code that it imports is enough. Mend the other items first, and tell a person if this one stays.";

export const moreSchema = z.string().optional().describe("How to get what this answer leaves out.");

export const listShape = {
  items: z.array(workItemSchema).describe("What to do, most urgent first."),
  total: z.number().describe("How many items there are in all."),
  more: moreSchema,
};

export const shortName = (name: string): string => plain(name, LONGEST_NAME);

export interface Showing {
  /** Ranked and folded. */
  items(work: Work): WorkItem[];
  sentences(all: readonly string[]): string[];
}

export function showing(hidden: Hidden | undefined, evidence: Evidence | undefined): Showing {
  const hide = hidden ? censorFor(hidden, evidence) : (text: string): string => text;
  const censor = (text: string): string => hide(text).replace(OR_EXCLUDE, "");
  function shown(item: WorkItem): WorkItem {
    if (item.code === "collection-failed" && hidden?.isHidden(item.file))
      return { ...item, message: HIDDEN_NOT_LOADED };
    // Below its first line, the message for a crash is the end of what any test printed.
    const quotesRunner = hidden && (item.kind === "missing-data" || (item.kind === "failure" && item.name === null));
    const message = quotesRunner ? (item.message.split("\n", 1)[0] as string) : item.message;
    return { ...item, name: item.name && shortName(item.name), message: censor(message) };
  }
  return {
    items: (work) => workList(work, { limit: Infinity, isHidden: hidden?.isHidden }).items.map(shown),
    sentences: (all) => [...new Set(all.map((each) => plain(censor(each), LONGEST_SENTENCE)))].slice(0, MOST_SENTENCES),
  };
}

export function listLines(items: WorkList["items"], offset = 0): string[] {
  return items.flatMap((item, at) => itemLines(item, offset + at + 1, colorsFor({}, {})));
}
