// Where marks are kept: by the service that hosts the page, or else in this browser, over those of the project's file.
import type { Judgment } from "../../src/model/judgments.ts";
import type { Merged } from "../../src/model/merge-judgments.ts";
import type { ServiceLinks } from "../../src/render/chunks.ts";
import { ask, Refusal } from "../data/service.ts";

export interface Stored extends Merged {
  /** Marks that the project's file once had from this browser, and has no longer. */
  dropped: Judgment[];
  /** Marks that this browser has for another project of the same name, which may be this one before it moved. */
  elsewhere: Judgment[];
  /** Some changes are only in this page, and in no export yet. */
  isAtRisk: boolean;
}

export interface MarkStorage {
  list(): Promise<Stored>;
  /** `seen` is the mark that the reader saw there. Where another is there by now, these throw `Overtaken`. */
  put(judgment: Judgment, seen?: Judgment): Promise<void>;
  remove(seen: Judgment): Promise<void>;
  noteExport(exported: Merged): void;
  /** Where the marks are, in a sentence for the reader. */
  location: string;
}

export class Overtaken extends Error {
  readonly theirs: Judgment;

  constructor(theirs: Judgment) {
    super(`${theirs.by ?? "Another tab"} has marked this since you saw it.`);
    this.theirs = theirs;
  }
}

export function serviceStorage(service: ServiceLinks, url: string): MarkStorage {
  const change = (method: string, id: string, seen?: Judgment, body?: Judgment): Promise<void> =>
    ask<void>(service, method, `${url}/${id}?seen=${encodeURIComponent(seen?.at ?? "none")}`, body).catch((error) => {
      throw error instanceof Refusal && error.answer?.mark ? new Overtaken(error.answer.mark as Judgment) : error;
    });
  return {
    async list() {
      const { judgments } = await ask<{ judgments: Judgment[] }>(service, "GET", url);
      return { judgments, removed: [], dropped: [], elsewhere: [], isAtRisk: false };
    },
    put: (judgment, seen) => change("PUT", judgment.id, seen, judgment),
    remove: (seen) => change("DELETE", seen.id, seen),
    noteExport() {},
    location: "Marks are kept by the service, for everyone in this project.",
  };
}
