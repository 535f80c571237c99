// Counts the assertions that run, and notices those that fail without failing their test.
import type { CheckTally } from "../records.ts";
import { activeRecorders, hasLingering, lateRecorders } from "./frames.ts";
import { productClock } from "./hits.ts";
import type { AssertionSite, TestModule } from "./protocol.ts";
import { epoch, type OpenAssertion, type WorkRecorder } from "./work-recorder.ts";

const begunAt = new WeakMap<AssertionSite, number>();
/** Assertions whose subject was a boolean just now. */
const askedOfBoolean = new WeakSet<AssertionSite>();

const siteOf = (module: TestModule, index: number): AssertionSite => module.assertions[index] as AssertionSite;

function count(recorder: WorkRecorder, module: TestModule, index: number): CheckTally {
  const site = siteOf(module, index);
  const tally = recorder.checks.get(site) ?? {
    site: [module.key, index],
    count: 0,
    meaningful: false,
    swallowed: false,
  };
  recorder.checks.set(site, tally);
  tally.count++;
  tally.meaningful ||= askedOfBoolean.has(site);
  // With a plan, the test fails unless this line is reached, so even `ok(true)` proves something.
  tally.meaningful ||= recorder.planned && site.conditional === true;
  return tally;
}

export function countGuard(module: TestModule, index: number): void {
  for (const recorder of [...activeRecorders(), ...lateRecorders()]) count(recorder, module, index);
}

export function noteTruth(module: TestModule, index: number, subject: unknown): void {
  const site = siteOf(module, index);
  if (typeof subject === "boolean") askedOfBoolean.add(site);
  else askedOfBoolean.delete(site);
}

/** An assertion that has passed once for the one test at work. Until the epoch moves on, it need only be counted. */
export interface Repeat {
  epoch: number;
  recorder: WorkRecorder;
  open: OpenAssertion;
}

export function repeatOf(module: TestModule, index: number): Repeat | undefined {
  const site = siteOf(module, index);
  const [recorder, another] = activeRecorders();
  const tally = recorder?.checks.get(site);
  if (!recorder || !tally || another || hasLingering() || site.looksTautological) return undefined;
  return { epoch: epoch.current, recorder, open: { site, tally, clock: 0, excused: site.excused === true } };
}

export function beginAssertion(module: TestModule, index: number): void {
  begunAt.set(siteOf(module, index), productClock());
}

export function armAssertion(module: TestModule, index: number): void {
  const site = siteOf(module, index);
  const late = lateRecorders();
  for (const recorder of late) count(recorder, module, index);
  for (const recorder of activeRecorders()) {
    const excused = site.excused === true || late.length > 0 || recorder.open.some((outer) => outer.site.expectsThrow);
    const clock = site.looksTautological ? (begunAt.get(site) ?? productClock()) : 0;
    recorder.open.push({ site, tally: count(recorder, module, index), clock, excused });
    if (site.counted) recorder.expects++;
  }
}

export function passAssertion(module: TestModule, index: number): void {
  const site = siteOf(module, index);
  for (const recorder of activeRecorders()) {
    const at = recorder.open.findLastIndex((each) => each.site === site);
    const [passed] = at < 0 ? [] : recorder.open.splice(at, 1);
    // A getter or a custom matcher of the product took part, so more than literals were compared.
    if (passed && site.looksTautological && passed.clock !== productClock()) passed.tally.meaningful = true;
    for (const failed of recorder.open) {
      const wasRetried = failed.site === site && !site.sweeps;
      failed.excused ||= wasRetried || (site.examines === true && !failed.site.sentinel);
    }
    if (recorder.open.length > 0)
      recorder.open = recorder.open.filter((each) => !each.excused || each.site.expectsThrow);
  }
}

/** Chai's `.true` is a getter that checks. That of should.js is a method, which checks nothing until it is called. */
export function dropIfUncalled(module: TestModule, index: number, value: unknown): void {
  // A plugin of Chai's may give a function that is an assertion too, after it has checked.
  if (typeof value !== "function" || "assert" in value) return;
  for (const recorder of [...activeRecorders(), ...lateRecorders()]) recorder.checks.delete(siteOf(module, index));
}

/** For an asynchronous assertion whose rejection the test handles itself, so that looking at it hides nothing. */
export function settleAssertion(module: TestModule, index: number, promise: unknown): void {
  const opened = activeRecorders().flatMap((recorder) => {
    const open = recorder.open.findLast((each) => each.site === siteOf(module, index));
    return open ? { recorder, open, failed: { ...open } } : [];
  });
  // It may still be pending when the test ends.
  for (const { open } of opened) open.excused = true;
  Promise.resolve(promise).then(
    () => passAssertion(module, index),
    () => opened.length === 1 && opened[0]?.recorder.open.push(opened[0].failed),
  );
}
