import type { Check, Contact, Scope, TestEvidence, Touch } from "../../model/test-evidence.ts";
import type { TestPlan, TestSite } from "../instrument/plans.ts";
import type { CheckTally, Ref, Result, TestEnd } from "../records.ts";
import type { Coverage } from "./coverage.ts";
import type { SpecEntry, TestEntry, WorkDone } from "./journal.ts";
import { assembleTrace } from "./trace.ts";
import { unreachedLines } from "./unreached.ts";

const PATH_LENGTH = 12;
const STUCK: Result = {
  outcome: "failed",
  error: {
    message:
      "Timed out: it held its process, outside any code that Proofline can interrupt, so the process was killed.",
  },
};

/** Where the probe could not tell, as for a skipped or concurrent test, its titles do. */
function siteByTitle(plan: TestPlan | undefined, { name, title }: TestEntry, repeat: number): TestSite | undefined {
  const sites = plan?.tests ?? [];
  const exact = sites.filter(({ titles }) => !titles.includes(null) && titles.join(" > ") === name);
  const partly = sites.filter(({ titles }) => title !== undefined && titles.at(-1) === title);
  return exact[repeat] ?? exact[0] ?? (partly.length === 1 ? partly[0] : undefined);
}

export class TestAssembler {
  readonly scopes: Scope[] = [];
  readonly #coverage: Coverage;
  readonly #indexOf: (position: number) => number | undefined;
  readonly #scopeIndexes = new Map<WorkDone, number>();
  readonly #moved = new Map<Touch, Touch>();

  constructor(coverage: Coverage, indexOf: (position: number) => number | undefined) {
    this.#coverage = coverage;
    this.#indexOf = indexOf;
  }

  #touches({ touches }: WorkDone): Touch[] {
    return touches.map((touch) => {
      const file = this.#indexOf(touch.file) as number;
      if (file === touch.file) return touch;
      const moved = this.#moved.get(touch) ?? { ...touch, file };
      this.#moved.set(touch, moved);
      return moved;
    });
  }

  #scope(work: WorkDone): number {
    // A parent test's own work is, to its subtests, what a hook is.
    const kind = work.kind === "own" || work.kind === "loading" ? "hook" : work.kind;
    const index = this.#scopeIndexes.get(work) ?? this.scopes.push({ kind, touches: this.#touches(work) }) - 1;
    this.#scopeIndexes.set(work, index);
    return index;
  }

  #testPlan(key: string | undefined): TestPlan | undefined {
    const plan = key === undefined ? undefined : this.#coverage.plan(key);
    return plan?.kind === "test" ? plan : undefined;
  }

  #checks(tallies: CheckTally[]): Check[] {
    const bySite = new Map<string, Check>();
    for (const { site, count, meaningful, swallowed } of tallies) {
      const plan = this.#testPlan(site[0]);
      const assertion = plan?.assertions[site[1]];
      if (!plan || !assertion) continue;
      const check = bySite.get(site.join()) ?? { file: plan.path, ...assertion, count: 0, swallowed: false };
      check.count += count;
      check.swallowed ||= swallowed;
      if (meaningful) check.compares = "values";
      if (meaningful) delete check.weak;
      bySite.set(site.join(), check);
    }
    return [...bySite.values()];
  }

  #ownValues(
    { site: [key, index] = ["", -1], ownValues, unseenAssertions }: TestEnd,
    work: WorkDone[],
  ): Partial<TestEvidence> {
    const plan = this.#testPlan(key);
    const { assertions = [], copies = [] } = plan?.tests[index]?.ownValues ?? {};
    const ran = work.flatMap(({ checks }) => checks);
    const isOwn = ({ site }: CheckTally): boolean => site[0] === key && assertions.includes(site[1]);
    if (!plan || !ownValues || unseenAssertions > 0 || ran.length === 0 || !ran.every(isOwn)) return {};
    return { ownValues: { copies, imports: copies.length > 0 ? plan.imports : [] } };
  }

  /**
   * An assertion that stands in another test's body is that test's, whoever else was at work when it ran. One that this
   * test had run by its end, and that ran again later, is that of a table's next row.
   */
  #withoutOthersChecks(
    work: WorkDone,
    own: WorkDone,
    site: TestSite | undefined,
    plan: TestPlan | undefined,
  ): WorkDone {
    if (!site || !plan?.tests.includes(site) || work.checks.length === 0) return work;
    const isAnothers = ({ site: [key, index] }: CheckTally): boolean => {
      if (own.checks.some((each) => each.site[0] === key && each.site[1] === index)) return true;
      const line = this.#testPlan(key) === plan ? plan.assertions[index]?.line : undefined;
      const holds = (test: TestSite): boolean => line !== undefined && test.line <= line && line <= test.endLine;
      // A test around this one may have made a function that this one calls.
      return (
        !holds(site) && plan.tests.some((test) => holds(test) && (test.endLine < site.line || site.endLine < test.line))
      );
    };
    return { ...work, checks: work.checks.filter((check) => !isAnothers(check)) };
  }

  /** What the probe saw of a test that it followed to its end. */
  #observed(
    { end, own, shared: all = [] }: TestEntry,
    site: TestSite | undefined,
    plan: TestPlan | undefined,
  ): Partial<TestEvidence> {
    if (!end || !own) return {};
    const shared = all.map((work) =>
      work.kind === "widened" ? this.#withoutOthersChecks(work, own, site, plan) : work,
    );
    // The file's top level is entering, but it makes no assertion or contact for any one test.
    const forIt = [
      own,
      ...shared.filter((work, at) => work.kind !== "file" && !end.parents?.includes(end.shared[at] as number)),
    ];
    // A failure that a hook swallowed is not this test's doing.
    const others = (work: WorkDone): CheckTally[] => work.checks.map((each) => ({ ...each, swallowed: false }));
    const checks = this.#checks(forIt.flatMap((work) => (work === own ? work.checks : others(work))));
    const isKnown = plan !== undefined && !(end.skippedSome && checks.length === 0);
    const mayAssertUnseen =
      checks.length + end.unseenAssertions === 0 &&
      own.touches.some(({ file }) => this.#coverage.holdsAssertions(file));
    const isUnsure =
      !isKnown || mayAssertUnseen || shared.some((work) => work.kind === "widened" && work.checks.length > 0);
    const contacts = new Set<Contact>(
      forIt.flatMap((work) => work.contacts.filter((each) => work.kind !== "describe" || each === "ignored-code")),
    );
    if (site?.types === "checks" || (site?.types === "names" && own.touches.length === 0)) contacts.add("types");
    const serving = new Set(end.serving?.map((each) => this.#coverage.positionOf(each)));
    const ran = serving.size > 0 ? [own, ...shared].flatMap((work) => (work.kind === "file" ? [] : work.touches)) : [];
    const path = end.timeout?.path.flatMap((ref) => this.#coverage.placeOf(ref) ?? []) ?? [];
    const steps = path.filter(
      (place, index) => place.line !== path[index + 1]?.line || place.file !== path[index + 1]?.file,
    );
    return {
      touches: this.#touches(own),
      scopes: all.filter((work) => work.touches.length > 0).map((work) => this.#scope(work)),
      assertions: isUnsure ? null : checks.reduce((sum, check) => sum + check.count, end.unseenAssertions),
      checks,
      contacts: isKnown ? [...contacts].sort() : null,
      ...(ran.length > 0 && ran.every(({ file }) => serving.has(file)) && { onlySupport: true }),
      ...(!isUnsure && this.#ownValues(end, forIt)),
      ...(end.timeout && { timeout: { kind: end.timeout.kind, path: steps.slice(-PATH_LENGTH) } }),
    };
  }

  /** `sites` are those of all the file's tests. The rows of a table share one, which then tells none of them apart. */
  #trace({ end }: TestEntry, site: TestSite | undefined, sites: { site?: TestSite }[]): Partial<TestEvidence> {
    if (!end?.trace) return {};
    const isOnly = sites.filter((each) => each.site === site).length === 1;
    const isOwn = ([key, index]: Ref): boolean | undefined => {
      const { tests = [] } = this.#testPlan(key) ?? {};
      const other = tests[index];
      if (!site || !other) return undefined;
      const isSubtest = tests.includes(site) && site.line < other.line && other.endLine <= site.endLine;
      return other === site || isSubtest ? isOnly || undefined : false;
    };
    return { trace: assembleTrace(end.trace, (ref) => this.#coverage.calleeOf(ref), isOwn) };
  }

  testsOf({ spec, tests, key }: SpecEntry): TestEvidence[] {
    const plan = this.#testPlan(key);
    const seen = new Map<string, number>();
    const placed = [...tests.values()].map((test) => {
      const repeat = seen.get(test.name) ?? 0;
      seen.set(test.name, repeat + 1);
      const [declaredIn, index = -1] = test.end?.site ?? [];
      return { test, repeat, site: this.#testPlan(declaredIn)?.tests[index] ?? siteByTitle(plan, test, repeat) };
    });
    const unreachedIn = unreachedLines(key, plan, placed);
    return placed.map(({ test, repeat, site }) => {
      const { name, end, stuck, leaks } = test;
      const unreached = unreachedIn(site);
      const fallback: Result = { outcome: test.skipped ? "skipped" : "no-result" };
      const { outcome, milliseconds, flaky, expectedFailure, error, claim } = stuck
        ? STUCK
        : { ...fallback, ...end, ...test.result };
      const line = test.line ?? (site && plan?.tests.includes(site) ? site.line : undefined);
      const isItsText = site && line && plan?.tests.includes(site) && site.line <= line && line <= site.endLine;
      const claims = [...(site?.claims ?? []), ...(claim === undefined ? [] : [{ owner: claim }])];
      const ranNothing = outcome === "skipped";
      const evidence: TestEvidence = {
        ...spec,
        name,
        repeat,
        grain: "case",
        ...(line && { line }),
        ...(isItsText && { endLine: site.endLine }),
        outcome,
        ...(milliseconds !== undefined && { milliseconds: Math.round(milliseconds * 10) / 10 }),
        ...(flaky && { flaky }),
        ...(test.disturbed && { disturbed: true }),
        ...(expectedFailure && { expectedFailure }),
        touches: ranNothing ? [] : null,
        scopes: [],
        assertions: ranNothing ? 0 : null,
        checks: [],
        contacts: null,
        ...this.#observed(test, site, plan),
        ...this.#trace(test, site, placed),
        ...(outcome === "passed" && unreached.length > 0 && { unreached }),
        ...(stuck && { timeout: { kind: "busy-loop", path: [] } }),
        ...(leaks && { leaks }),
        ...(site?.waivers.length && { waivers: site.waivers }),
        ...(claims.length > 0 && { claims }),
        ...(error && outcome === "failed" && { error }),
      };
      if (outcome !== "failed") delete evidence.timeout;
      return evidence;
    });
  }
}
