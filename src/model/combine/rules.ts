import type { Rules } from "../config.ts";
import { DEFAULT_RULES } from "../default-rules.ts";
import type { Part } from "../evidence.ts";
import { compareText, distinct } from "../lists.ts";

const RISING = ["off", "warn", undefined, "block"] as const;

function stricter(a: Rules, b: Rules): Rules {
  const findings: Rules["findings"] = {};
  for (const code of Object.keys({ ...a.findings, ...b.findings }) as (keyof Rules["findings"])[]) {
    const level = RISING[Math.max(RISING.indexOf(a.findings[code]), RISING.indexOf(b.findings[code]))];
    if (level) findings[code] = level;
  }
  const thresholds = { ...a.thresholds };
  for (const [total, least] of Object.entries(b.thresholds) as [keyof Rules["thresholds"], number][]) {
    thresholds[total] = Math.max(thresholds[total] ?? 0, least);
  }
  return { conventions: a.conventions, findings, thresholds };
}

/** The rules that the tests ran under. Where parts disagree, the strictest hold, so that one part cannot open a gate. */
export function rulesOfParts(parts: readonly Part[]): { rules: Rules; differ: boolean } {
  const stated = parts.filter((part) => part.rules);
  // `verify` judges by the base's config, whatever the tests ran under.
  const verified = stated.filter((part) => part.verification);
  const runs = stated.filter((part) => part.origin !== "input");
  const ruling = [verified, runs, stated].find((some) => some.length > 0) ?? [];
  const all = distinct(ruling.map((part) => part.rules as Rules));
  all.sort((a, b) => compareText(JSON.stringify(a), JSON.stringify(b)));
  return { rules: all.length > 0 ? all.reduce(stricter) : DEFAULT_RULES, differ: all.length > 1 };
}
