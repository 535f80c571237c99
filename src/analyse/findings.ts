import { hashText } from "../model/hash.ts";
import { compareText, distinct } from "../model/lists.ts";
import { pointerTo } from "../model/phrases.ts";
import type { Finding, WaiverReport } from "../model/report.ts";
import type { Context } from "./context.ts";
import { type Novelty, noveltyOf } from "./novelty.ts";
import { numbered } from "./queries/compare.ts";
import { type Raised, sameTest } from "./raised.ts";
import type { Rule } from "./rule.ts";
import { RULES, ruleFor } from "./rules.ts";
import { waiversOf } from "./waivers.ts";

type Draft = Raised & { rule: Rule };

function configuredLevel({ rules }: Context, { code, configurable }: Rule): string | undefined {
  return configurable ? rules.findings[code] : undefined;
}

function worstFirst(a: Finding, b: Finding): number {
  const group = ({ level, code, known }: Finding): number =>
    level === "block" ? 0 : ruleFor(code)?.missingData ? 1 : known ? 3 : 2;
  const rank = ({ code }: Finding): number => ruleFor(code)?.rank ?? 0;
  return group(a) - group(b) || rank(a) - rank(b) || compareText(a.file, b.file) || (a.line ?? 0) - (b.line ?? 0);
}

/** Gives each finding its identity and its level. */
function settle(context: Context, drafts: Draft[], novelty: Novelty | undefined): Finding[] {
  const { baseline, strict } = context.options;
  const old = new Set(baseline?.findings.map(({ id }) => id));
  const identity = ({ rule, file, name = "", subject = "" }: Draft): string =>
    `${rule.code}\0${file}\0${name}\0${subject}`;
  return [...numbered(drafts, identity)].map(([key, draft]): Finding => {
    const { rule, file, name, line, test } = draft;
    const id = hashText(key).slice(0, 16);
    const known = old.has(id) && !rule.ignoresBaseline;
    const isNew = baseline || !test || novelty?.test(test);
    const level =
      strict && rule.strict && isNew ? "block" : (configuredLevel(context, rule) ?? draft.level ?? rule.level);
    return {
      id,
      code: rule.code,
      level: level === "block" && !known ? "block" : "warn",
      file,
      ...(name !== undefined && { test: name }),
      ...(line !== undefined && { line }),
      message: draft.message + pointerTo(rule.code),
      ...(known && { known }),
    };
  });
}

export function findingsOf(context: Context): { findings: Finding[]; waivers: WaiverReport[]; notes: string[] } {
  const { waivers, notes, waives } = waiversOf(context);
  const novelty = context.options.strict ? noveltyOf(context, waivers) : undefined;
  const drafts = RULES.filter((rule) => configuredLevel(context, rule) !== "off").flatMap((rule) => {
    // Or one old waiver at the top of a file would let any new fake test into it.
    const isNew = ({ test }: Raised): boolean => Boolean(test && novelty?.test(test));
    const standing = rule.find(context, novelty).filter((raised) => !waives(rule.code, raised, isNew(raised)));
    return distinct(standing, (each) => (each.test ? sameTest(each.test) : each)).map((each) => ({ ...each, rule }));
  });
  return { findings: settle(context, drafts, novelty).sort(worstFirst), waivers, notes };
}
