// What a rule says of one passing test. It says nothing of a test in which it finds no fault.
import type { Finding } from "../model/report.ts";

export type Ruling =
  | { checked: "flagged"; message: string; level?: Finding["level"] }
  | { checked: "excused"; excuse: string; reason: string }
  | { checked: "not-checked"; reason: string };

/** `message` says what was seen and what to do. `level` is in place of the rule's. */
export function flagged(message: string, level?: Finding["level"]): Ruling {
  return { checked: "flagged", message, level };
}

/** The rule would flag the test, but for this exception. `reason` is one sentence, such as "It tests types." */
export function excused(excuse: string, reason: string): Ruling {
  return { checked: "excused", excuse, reason };
}

/** The facts that the rule needs are missing. Tests are grouped by `reason`, so it names no test. */
export function notChecked(reason: string): Ruling {
  return { checked: "not-checked", reason };
}
