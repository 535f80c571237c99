import { pack } from "../../model/int-set.ts";
import type { Contact } from "../../model/test-evidence.ts";
import type { CheckTally, Work } from "../records.ts";
import type { Hits, ProductModule } from "./hits.ts";
import type { AssertionSite } from "./protocol.ts";

/** An assertion whose operands are evaluated and that has not passed: it is running, or it failed. */
export interface OpenAssertion {
  site: AssertionSite;
  tally: CheckTally;
  clock: number;
  excused: boolean;
}

/** Moves on whenever what a mark reports could have another effect than the last time. Until then, repeats are skipped. */
export const epoch = { current: 1 };

let recorders = 0;

/** What one test, hook or `describe` body did since it was last written to the log. */
export class WorkRecorder {
  readonly id = recorders++;
  readonly kind: Work["kind"];
  readonly contacts = new Set<Contact>();
  readonly checks = new Map<AssertionSite, CheckTally>();
  /** The folders of the processes and threads that it started. */
  readonly children: string[] = [];
  open: OpenAssertion[] = [];
  planned = false;
  /** Calls of `expect` in instrumented code. */
  expects = 0;
  readonly #hits = new Map<ProductModule, number[]>();
  #hadReached = false;

  constructor(kind: Work["kind"]) {
    this.kind = kind;
  }

  add(hits: Hits): void {
    for (const [module, points] of hits) this.#hits.set(module, this.#hits.get(module)?.concat(points) ?? points);
  }

  /** It ever ran product code, or had a contact. */
  get hasReached(): boolean {
    return this.#hadReached || this.#hits.size + this.contacts.size > 0;
  }

  forgetAssertions(): void {
    epoch.current++;
    this.checks.clear();
    this.open = [];
    this.expects = 0;
  }

  /** Empties it into a record, if there is anything to tell. */
  take(): Work | undefined {
    if (this.#hits.size + this.checks.size + this.contacts.size + this.children.length === 0) return undefined;
    // With several tests at once, nobody can say whose assertion failed.
    for (const { tally, excused } of this.kind === "widened" ? [] : this.open) tally.swallowed ||= !excused;
    const work: Work = {
      type: "work",
      id: this.id,
      kind: this.kind,
      hits: Object.fromEntries([...this.#hits].map(([module, points]) => [module.key, pack(points)])),
      checks: [...this.checks.values()],
      contacts: [...this.contacts],
      children: this.children.length > 0 ? this.children.splice(0) : undefined,
    };
    this.#hadReached = this.hasReached;
    this.#hits.clear();
    this.contacts.clear();
    this.forgetAssertions();
    return work;
  }
}
