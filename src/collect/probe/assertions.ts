// Counts the assertions that run, and notices those that fail without failing their test.
import type { CheckTally } from "../records.ts";
import { receivers, woken } from "./frames.ts";
import { productClock } from "./hits.ts";
import type { AssertionSite, TestModule } from "./protocol.ts";
import type { Ledger } from "./work-record.ts";

const begunAt = new WeakMap<AssertionSite, number>();

const siteOf = (module: TestModule, index: number): AssertionSite => module.assertions[index] as AssertionSite;

function count(ledger: Ledger, module: TestModule, index: number): CheckTally {
  const site = siteOf(module, index);
  const tally = ledger.checks.get(site) ?? { site: [module.key, index], count: 0, meaningful: false, swallowed: false };
  ledger.checks.set(site, tally);
  tally.count++;
  // With a plan, the test fails unless this line is reached, so even `ok(true)` proves something.
  tally.meaningful ||= ledger.planned && site.conditional === true;
  return tally;
}

export function countGuard(module: TestModule, index: number): void {
  for (const ledger of [...receivers(), ...woken()]) count(ledger, module, index);
}

export function beginAssertion(module: TestModule, index: number): void {
  begunAt.set(siteOf(module, index), productClock());
}

export function armAssertion(module: TestModule, index: number): void {
  const site = siteOf(module, index);
  const late = woken();
  for (const ledger of late) count(ledger, module, index);
  for (const ledger of receivers()) {
    const excused = site.excused === true || late.length > 0 || ledger.open.some((outer) => outer.site.expectsThrow);
    const clock = begunAt.get(site) ?? productClock();
    ledger.open.push({ site, tally: count(ledger, module, index), clock, excused });
    if (site.counted) ledger.expects++;
  }
}

export function passAssertion(module: TestModule, index: number): void {
  const site = siteOf(module, index);
  for (const ledger of receivers()) {
    const at = ledger.open.findLastIndex((each) => each.site === site);
    const [passed] = at < 0 ? [] : ledger.open.splice(at, 1);
    // A getter or a custom matcher of the product took part, so more than literals were compared.
    if (passed && site.hollow && passed.clock !== productClock()) passed.tally.meaningful = true;
    for (const failed of ledger.open) {
      const wasRetried = failed.site === site && !site.sweeps;
      failed.excused ||= wasRetried || (site.examines === true && !failed.site.sentinel);
    }
    if (ledger.open.length > 0) ledger.open = ledger.open.filter((each) => !each.excused || each.site.expectsThrow);
  }
}

/** For an asynchronous assertion whose rejection the test handles itself, so that looking at it hides nothing. */
export function settleAssertion(module: TestModule, index: number, promise: unknown): void {
  const opened = receivers().flatMap((ledger) => {
    const open = ledger.open.findLast((each) => each.site === siteOf(module, index));
    return open ? { ledger, open, failed: { ...open } } : [];
  });
  // It may still be pending when the test ends.
  for (const { open } of opened) open.excused = true;
  Promise.resolve(promise).then(
    () => passAssertion(module, index),
    () => opened.length === 1 && opened[0]?.ledger.open.push(opened[0].failed),
  );
}
