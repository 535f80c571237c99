import { hashText } from "../model/hash.ts";
import { knewCode } from "../model/known-codes.ts";
import { compareText, groupBy } from "../model/lists.ts";
import { pointerTo } from "../model/phrases.ts";
import type { Finding, WaiverReport } from "../model/report.ts";
import { applyRules, configuredLevel, type Draft } from "./apply-rules.ts";
import type { Context, Test } from "./context.ts";
import { type Novelty, noveltyOf } from "./novelty.ts";
import { numbered } from "./numbered.ts";
import { sameTest } from "./raised.ts";
import type { Ruled } from "./standings.ts";
import { waiversOf } from "./waivers.ts";

type Settled = Draft & { finding: Finding };

function groupOf({ finding: { level, known }, rule: { kind } }: Settled): number {
  if (level === "block") return 0;
  if (kind === "missing-data") return 1;
  return (kind === "advice" ? 4 : 2) + (known ? 1 : 0);
}

function worstFirst(a: Settled, b: Settled): number {
  return (
    groupOf(a) - groupOf(b) || a.rule.rank - b.rule.rank || compareText(a.file, b.file) || (a.line ?? 0) - (b.line ?? 0)
  );
}

/** Gives each finding its identity and its level. */
function settle(context: Context, drafts: Draft[], novelty: Novelty | undefined): Settled[] {
  const { baseline, strict } = context.options;
  const old = new Set(baseline?.findings.map(({ id }) => id));
  const identity = ({ rule, file, name = "", subject = "" }: Draft): string =>
    `${rule.code}\0${file}\0${name}\0${subject}`;
  return [...numbered(drafts, identity)].map(([key, draft]): Settled => {
    const { rule, file, name, repeat, line, test } = draft;
    const id = hashText(key).slice(0, 16);
    const known = baseline && !rule.ignoresBaseline && (old.has(id) || !knewCode(baseline, rule.code));
    const isNew = baseline || !test || novelty?.test(test);
    const level =
      strict && rule.strict && isNew ? "block" : (configuredLevel(context, rule) ?? draft.level ?? rule.level);
    const finding: Finding = {
      id,
      code: rule.code,
      level: level === "block" && !known ? "block" : "warn",
      file,
      ...(name !== undefined && { test: name }),
      ...(repeat && { repeat }),
      ...(line !== undefined && { line }),
      message: draft.message + pointerTo(rule.code),
      ...(known && { known }),
    };
    return { ...draft, finding };
  });
}

export interface Found {
  /** Worst first. */
  findings: Finding[];
  rulings: Map<Test, Ruled[]>;
  waivers: WaiverReport[];
  notes: string[];
}

export function findingsOf(context: Context): Found {
  const waivers = waiversOf(context);
  const novelty = context.options.strict ? noveltyOf(context, waivers.waivers) : undefined;
  const { drafts, rulings } = applyRules(context, waivers, novelty);
  const settled = settle(context, drafts, novelty).sort(worstFirst);
  for (const [, ...lesser] of groupBy(settled, (each) => (each.test ? sameTest(each.test) : each)).values()) {
    for (const { finding } of lesser) finding.outranked = true;
  }
  return { findings: settled.map(({ finding }) => finding), rulings, waivers: waivers.waivers, notes: waivers.notes };
}
