// The work list as a tool gives it.
import { z } from "zod";
import type { WorkList } from "../../analyse/queries/next.ts";
import { censoredWorkList, censorFor } from "../../guard/lock/censor.ts";
import type { Hidden } from "../../guard/lock/hidden.ts";
import type { Evidence } from "../../model/evidence.ts";
import { type Work, type WorkItem, workItemSchema } from "../../model/work.ts";
import { colorsFor, plain } from "../../render/terminal-text.ts";
import { itemLines } from "../../render/terminal-work.ts";

const LONGEST_NAME = 200;
const LONGEST_SENTENCE = 400;
const MOST_SENTENCES = 9;
/** A way out that is for a person. An agent that took it would only hide its own typo. */
const OR_EXCLUDE = /,? or add (it|the file) to sources\.exclude( in proofline\.config\.json)?/;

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
  const censor = censorFor(hidden, evidence);
  const shown = (item: WorkItem): WorkItem => ({
    ...item,
    name: item.name && shortName(item.name),
    message: item.message.replace(OR_EXCLUDE, ""),
  });
  const sentence = (text: string): string => plain(censor(text).replace(OR_EXCLUDE, ""), LONGEST_SENTENCE);
  return {
    items: (work) => censoredWorkList(work, Infinity, hidden, evidence).items.map(shown),
    sentences: (all) => [...new Set(all.map(sentence))].slice(0, MOST_SENTENCES),
  };
}

export function listLines(items: WorkList["items"], offset = 0): string[] {
  return items.flatMap((item, at) => itemLines(item, offset + at + 1, colorsFor({}, {})));
}
