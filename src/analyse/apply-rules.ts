import { distinct, groupBy } from "../model/lists.ts";
import type { Context, Test } from "./context.ts";
import type { Novelty } from "./novelty.ts";
import { onTest, type Raised, sameTest } from "./raised.ts";
import type { Rule } from "./rule.ts";
import { RULES } from "./rules.ts";
import { excused, flagged, type Ruling } from "./ruling.ts";
import type { Ruled } from "./standings.ts";
import type { Waivers } from "./waivers.ts";

export type Draft = Raised & { rule: Rule; repeat?: number };

export function configuredLevel({ rules }: Context, { code, configurable }: Rule): string | undefined {
  return configurable ? rules.findings[code] : undefined;
}

/** A removed test has a name too, and may share it with one that is still there. */
function testNamed({ testFiles }: Context, { file, name, line = 0 }: Raised): Test | undefined {
  const tests = name === undefined ? [] : (testFiles.get(file)?.tests ?? []);
  return tests.findLast(({ evidence }) => evidence.name === name && (evidence.line ?? 0) <= line);
}

/** Asks every rule, and gives the findings that stand, with all that was said of each passing test. */
export function applyRules(
  context: Context,
  { waiverOf }: Waivers,
  novelty: Novelty | undefined,
): { drafts: Draft[]; rulings: Map<Test, Ruled[]> } {
  const passing = context.tests.filter(({ evidence }) => evidence.outcome === "passed");
  const copies = groupBy(passing, sameTest);
  const rulings = new Map<Test, Ruled[]>();
  const note = (test: Test, rule: Rule, ruling: Ruling): void =>
    void rulings.set(test, [...(rulings.get(test) ?? []), { rule, ruling }]);

  function judgeEach(rule: Rule): Raised[] {
    const raised: Raised[] = [];
    for (const tests of rule.judge ? copies.values() : []) {
      const said = tests.map((test) => rule.judge?.(context, test));
      const [first] = said;
      if (first?.checked === "flagged" && said.every((ruling) => ruling?.checked === "flagged")) {
        raised.push(onTest(tests[0], first.message, first.level));
        continue;
      }
      // A test that runs in several projects may have nothing to do in one of them.
      const elsewhere = excused("other-project", "It is sound in another of the runner's projects.");
      for (const [at, ruling] of said.entries()) {
        if (ruling) note(tests[at] as Test, rule, ruling.checked === "flagged" ? elsewhere : ruling);
      }
    }
    return raised;
  }

  function excuseFor(rule: Rule, raised: Raised): Ruling | undefined {
    if (configuredLevel(context, rule) === "off") return excused("turned-off", `The config turns off ${rule.code}.`);
    // Or one old waiver at the top of a file would let any new fake test into it.
    const waiver = waiverOf(rule.code, raised, Boolean(raised.test && novelty?.test(raised.test)));
    return waiver && excused("waiver", `It has a waiver: ${waiver.reason}`);
  }

  const drafts = RULES.flatMap((rule) => {
    const all = [...judgeEach(rule), ...(rule.find?.(context, novelty) ?? [])];
    return distinct(all, (each) => (each.test ? sameTest(each.test) : each)).flatMap((raised): Draft[] => {
      const excuse = excuseFor(rule, raised);
      const test = raised.test ?? testNamed(context, raised);
      for (const copy of (test && copies.get(sameTest(test))) ?? [])
        note(copy, rule, excuse ?? flagged(raised.message));
      return excuse ? [] : [{ ...raised, rule, repeat: test?.evidence.repeat }];
    });
  });
  return { drafts, rulings };
}
