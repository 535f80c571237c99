import type { Rules } from "../model/config.ts";
import { hashText } from "../model/hash.ts";
import { compareText, distinct } from "../model/lists.ts";
import { pointerTo } from "../model/phrases.ts";
import type { Finding, WaiverReport } from "../model/report.ts";
import { FINDING_CODES, type FindingCode } from "../model/words.ts";
import type { Context } from "./context.ts";
import { collectionFailed } from "./findings/collection-failed.ts";
import { leakedMock } from "./findings/leaked-mock.ts";
import { newSkip } from "./findings/new-skip.ts";
import { newWaiver } from "./findings/new-waiver.ts";
import { noAssertion } from "./findings/no-assertion.ts";
import { noResult } from "./findings/no-result.ts";
import { offTarget } from "./findings/off-target.ts";
import { orphan } from "./findings/orphan.ts";
import { ownerMismatch } from "./findings/owner-mismatch.ts";
import { pseudoTested } from "./findings/pseudo-tested.ts";
import { replacementChar } from "./findings/replacement-char.ts";
import { swallowedAssertion } from "./findings/swallowed-assertion.ts";
import { tautology } from "./findings/tautology.ts";
import { zeroOverZero } from "./findings/zero-over-zero.ts";
import { type Novelty, noveltyOf } from "./novelty.ts";
import { numbered } from "./queries/compare.ts";
import { type Finder, type Raised, sameTest } from "./raised.ts";
import { waive } from "./waivers.ts";

const FINDERS: Finder[] = [
  zeroOverZero,
  offTarget,
  noAssertion,
  tautology,
  swallowedAssertion,
  pseudoTested,
  orphan,
  ownerMismatch,
  leakedMock,
  replacementChar,
  noResult,
  collectionFailed,
];

/** What `--strict` counts as a fake test. */
const FAKE: readonly FindingCode[] = [
  "zero-over-zero",
  "off-target",
  "no-assertion",
  "tautology",
  "swallowed-assertion",
  "pseudo-tested",
  "test-softened",
];
const MISSING_DATA: readonly FindingCode[] = ["collection-failed", "no-result"];

type Draft = Raised & { name?: string };

function rank({ level, code, known }: Finding): number {
  const group = level === "block" ? 0 : MISSING_DATA.includes(code) ? 1 : known ? 3 : 2;
  return group * FINDING_CODES.length + FINDING_CODES.indexOf(code);
}

/** Gives each finding its identity and its level, and puts the worst first. */
function settle({ options, rules }: Context, drafts: Draft[], novelty: Novelty | undefined): Finding[] {
  const old = new Set(options.baseline?.findings.map(({ id }) => id));
  const identity = ({ code, file, name = "", subject = "" }: Draft): string => `${code}\0${file}\0${name}\0${subject}`;
  const findings = [...numbered(drafts, identity)].map(([key, draft]): Finding => {
    const { code, file, name, line, test } = draft;
    const id = hashText(key).slice(0, 16);
    const known = old.has(id) && code !== "lock-broken";
    const isNew = options.baseline || !test || novelty?.test(test);
    const strict = options.strict && FAKE.includes(code) && isNew;
    const blocks = !known && (strict || (configured(rules, code) ?? draft.level) === "block");
    return {
      id,
      code,
      level: blocks ? "block" : "warn",
      file,
      ...(name !== undefined && { test: name }),
      ...(line !== undefined && { line }),
      message: draft.message + pointerTo(code),
      ...(known && { known }),
    };
  });
  return findings.sort((a, b) => rank(a) - rank(b) || compareText(a.file, b.file) || (a.line ?? 0) - (b.line ?? 0));
}

function configured({ findings }: Rules, code: FindingCode): string | undefined {
  return (findings as Partial<Record<FindingCode, string>>)[code];
}

export function findingsOf(context: Context): { findings: Finding[]; waivers: WaiverReport[]; notes: string[] } {
  const { options, rules } = context;
  const novelty = options.strict ? noveltyOf(context) : undefined;
  const isOn = ({ code }: { code: FindingCode }): boolean => configured(rules, code) !== "off";
  const raised = FINDERS.flatMap((find) => find(context)).filter(isOn);
  // Or one old waiver at the top of a file would let any new fake test into it.
  const { standing, waivers, notes } = waive(context, raised, (test) => novelty?.test(test) ?? false);
  const all = novelty ? [...standing, ...newSkip(context, novelty), ...newWaiver(waivers, novelty)] : standing;

  const own = distinct(all, (each) => (each.test ? `${each.code}\0${sameTest(each.test)}` : each));
  const drafts: Draft[] = [
    ...own.map((each) => ({ ...each, name: each.test?.evidence.name })),
    ...(options.findings ?? []).filter(isOn).map(({ test, ...rest }) => ({ ...rest, name: test })),
  ];
  return { findings: settle(context, drafts, novelty), waivers, notes };
}
