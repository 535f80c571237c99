import { listSome } from "../../model/phrases.ts";
import type { Context } from "../context.ts";
import { onTest, type Raised } from "../raised.ts";
import type { Rule } from "../rule.ts";

export function leakedMock({ tests }: Context): Raised[] {
  return tests.flatMap((test) => {
    const { leaks } = test.evidence;
    if (!leaks?.length) return [];
    const message = `It left ${listSome(leaks)} in place for the next test. Restore that in an afterEach hook; \`proofline init\` has the runner restore spies and stubs.`;
    return [onTest(test, message)];
  });
}

export const rule: Rule = {
  code: "leaked-mock",
  rank: 90,
  level: "warn",
  waivable: true,
  configurable: true,
  title: "Leaves a mock behind",
  seen: "A spy, stub or fake clock was left for the next test.",
  advice: "Restore it in an `afterEach` hook.",
  explanation: [
    "The next test's result then depends on the order in which the tests run. `proofline init` has the runner restore spies and stubs; fake clocks need `useRealTimers()`.",
  ],
  find: leakedMock,
};
