import { listSome } from "../../model/phrases.ts";
import type { Context } from "../context.ts";
import { onTest, type Raised } from "../raised.ts";

export function leakedMock({ tests }: Context): Raised[] {
  return tests.flatMap((test) => {
    const { leaks } = test.evidence;
    if (!leaks?.length) return [];
    const message = `It left ${listSome(leaks)} in place for the next test. Restore that in an afterEach hook; \`proofline init\` has the runner restore spies and stubs.`;
    return [onTest(test, "leaked-mock", "warn", message)];
  });
}
