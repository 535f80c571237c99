import type { ObservedChange } from "../change.ts";
import { distinct, groupBy } from "../lists.ts";
import type { Verification } from "../verification.ts";

/** Two jobs checked one change, as on two platforms. A test that is red at the base on either needs the change. */
function uniteChanges(a: ObservedChange, b: ObservedChange): ObservedChange {
  const place = ({ file, name }: { file: string; name?: string }): string => `${file}\0${name}`;
  const written = [...groupBy([...a.written, ...b.written], place).values()];
  return {
    ...a,
    fix: a.fix || b.fix,
    written: written.map((copies) => copies.find(({ atBase }) => atBase === "red") ?? copies[0]),
    broken: distinct([...a.broken, ...b.broken], (test) => `${place(test)}\0${test.accepted}`),
    unchecked: distinct([...a.unchecked, ...b.unchecked]),
    testAware: distinct([...a.testAware, ...b.testAware]),
  };
}

/** All that any of them observed. Of what does not add up, such as the patch, the first one's holds. */
export function uniteVerifications(a: Verification, b: Verification): Verification {
  return {
    ...b,
    ...a,
    breaches: distinct([...a.breaches, ...b.breaches]),
    softenings: distinct([...a.softenings, ...b.softenings]),
    missing: distinct([...a.missing, ...b.missing]),
    diff: a.diff && !a.diff.signsOnly ? a.diff : (b.diff ?? a.diff),
    change: a.change && b.change ? uniteChanges(a.change, b.change) : (a.change ?? b.change),
  };
}
