// Notes that were typed and not saved. They outlast the dialog, the page and the report.
import type { Judgment } from "../../src/model/judgments.ts";
import type { Core } from "../../src/render/chunks.ts";
import { forget, recallJson, recallKeys, remember } from "../data/storage.ts";

export const DRAFTS = "draft@";

/** A draft's `replaces` holds the `at` of the mark that its writer saw. */
export interface Drafts {
  list(): Judgment[];
  put(draft: Judgment): void;
  remove(id: string): void;
  /** Some are only in this page. */
  isAtRisk(): boolean;
}

export function draftsOf({ service, projectKey, title }: Core): Drafts {
  const start = `${DRAFTS}${service?.marks ?? projectKey ?? title} `;
  const unsaved = new Map<string, Judgment>();
  return {
    list() {
      const stored = recallKeys(start).map((key) => recallJson(key) as Judgment | undefined);
      return [...stored.flatMap((each) => (each?.subject && !unsaved.has(each.id) ? each : [])), ...unsaved.values()];
    },
    put(draft) {
      if (remember(start + draft.id, JSON.stringify(draft))) unsaved.delete(draft.id);
      else unsaved.set(draft.id, draft);
    },
    remove(id) {
      unsaved.delete(id);
      forget(start + id);
    },
    isAtRisk: () => unsaved.size > 0,
  };
}
