import { distinct } from "../lists.ts";
import type { Verification } from "../verification.ts";

/** All that any of them observed. Of what does not add up, such as the patch, the first one's holds. */
export function uniteVerifications(a: Verification, b: Verification): Verification {
  return {
    ...b,
    ...a,
    breaches: distinct([...a.breaches, ...b.breaches]),
    softenings: distinct([...a.softenings, ...b.softenings]),
    missing: distinct([...a.missing, ...b.missing]),
  };
}
