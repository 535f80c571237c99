// Whether a report speaks for the whole suite. That is apart from its verdict: a FAIL can be incomplete, and so can a PASS.
import type { Part } from "../model/evidence.ts";
import { groupBy } from "../model/lists.ts";
import { listSome, plural } from "../model/phrases.ts";
import type { Report, StoredReport } from "../model/report.ts";
import type { Context } from "./context.ts";
import { missingOf } from "./verdict.ts";

const MISSING = "Data is missing";
const FILTERED = "The tests were filtered by";
const CHANGED = "check or --changed chose the tests";

/** What kept tests of this part from running, unless another part ran them. */
function filterOf({ origin, filter, testFiles }: Part, selected: ReadonlySet<string>): string | undefined {
  if (origin === "changed") return CHANGED;
  if (filter === null || (filter === undefined && origin === "input")) return undefined;
  if (filter && !filter.leftOut) return `${FILTERED} ${filter.args.join(" ")}`;
  // Evidence that does not say whether it was filtered still shows the test files that it passed over.
  const leftOut = (filter?.leftOut ?? testFiles.map(({ path }) => path)).filter((path) => !selected.has(path));
  return leftOut.length > 0
    ? `A filter left out ${plural(leftOut.length, "test file")} (${listSome(leftOut)})`
    : undefined;
}

/** The first filter that left tests out. A whole run of the same suite, shard and runner makes up for a filtered one. */
function filterIn({ parts, testFiles }: Context["facts"]): string | undefined {
  const selected = new Set(testFiles.flatMap((file) => (file.selected ? file.path : [])));
  for (const slot of groupBy(parts, ({ suite, shard, tools }) => JSON.stringify([suite, shard, tools])).values()) {
    if (slot.some(({ origin, filter }) => origin === "run" && filter === null)) continue;
    const found = slot.map((part) => filterOf(part, selected)).find(Boolean);
    if (found) return found;
  }
  return undefined;
}

function causeIn(context: Context): string | undefined {
  const { facts, options } = context;
  const [shard] = facts.missingShards;
  if (options.stop || facts.parts.some(({ stop }) => stop)) return "The run was stopped";
  if (shard) return `The report holds ${shard.count - shard.missing} of ${plural(shard.count, "shard")}`;
  if (facts.missingSuites.length > 0) return `The report lacks ${plural(facts.missingSuites.length, "expected suite")}`;
  return filterIn(facts) ?? (missingOf(context).length > 0 ? MISSING : undefined);
}

type Completeness = Pick<Report, "complete" | "incomplete">;

const completeUnless = (cause: string | undefined): Completeness =>
  cause ? { complete: false, incomplete: cause } : { complete: true };

export function completenessOf(context: Context): Completeness {
  return completeUnless(causeIn(context));
}

/** Whether tests were kept from running: by a filter, a shard or a stop, and not by a fault of their own. */
export function isNarrowed({ complete, incomplete }: Completeness): boolean {
  return !complete && incomplete !== MISSING;
}

/** Whether the tests that were left out are only those that a change cannot affect. */
export function isChosenByChange({ incomplete }: Completeness): boolean {
  return incomplete === CHANGED;
}

/** Whether a test that the baseline has, and the report lacks, is really gone: it ran everything, or by the same filter. */
export function ranAllOf(baseline: Report, { complete, incomplete, findings }: Report): boolean {
  if (complete) return true;
  const isMissing = findings.some(({ code }) => code === "collection-failed" || code === "no-result");
  return !isMissing && incomplete === baseline.incomplete && Boolean(incomplete?.startsWith(FILTERED));
}

/** A known failure outranks a missing result, so the verdict alone does not tell. */
function causeInStored({
  verdict,
  reasons,
  notes,
  totals,
  files,
  functions,
  tests,
  findings,
}: StoredReport): string | undefined {
  const isMissing =
    verdict === "INCONCLUSIVE" ||
    totals.tests["no-result"] > 0 ||
    findings.some(({ code }) => code === "collection-failed") ||
    files.some(({ state }) => state === "collection-failed") ||
    reasons.some((reason) => /^(Shards? .* missing\.|No test was found)/.test(reason));
  if (isMissing) return MISSING;
  if (notes.some((note) => note.startsWith("This is shard "))) return "The report holds one shard alone";
  if (notes.some((note) => note.includes("--changed ran only some"))) return CHANGED;
  // Coverage files name no test of an owner, though it ran.
  if (tests.every(({ assertions }) => assertions === null)) return undefined;
  const ran = new Set(tests.map(({ file }) => file));
  const idle = [...files, ...functions].flatMap(({ owners }) => owners).find((path) => !ran.has(path));
  return idle && `${idle} did not run`;
}

/** A report that was written with no `complete` gets it from what it shows. */
export function withCompleteness(stored: StoredReport): Report {
  const { complete } = stored;
  return complete === undefined ? { ...stored, ...completeUnless(causeInStored(stored)) } : { ...stored, complete };
}
