import { win32 } from "node:path";
import type { Claim } from "../../model/test-evidence.ts";
import { withoutExtension } from "../../ownership/owner-path.ts";
import { slashed } from "../../system/paths.ts";
import type { Context, TestFile } from "../context.ts";
import { onTest, type Raised } from "../raised.ts";
import type { Rule } from "../rule.ts";

/** A claim may name its target from the root or from the package, with or without the extension. */
function agrees({ facts, ownership }: Context, { path, owner }: TestFile, target: string, name: string): boolean {
  const spellings = [target, withoutExtension(target)];
  if (owner) {
    const namesTarget = spellings.some((each) => each === owner.target || owner.home + each === owner.target);
    return name === owner.name && namesTarget;
  }
  return (ownership.fileLevel.get(path) ?? []).some((index) => {
    const file = facts.files[index];
    if (!spellings.some((each) => `/${withoutExtension(file?.path ?? "")}`.endsWith(`/${each}`))) return false;
    const own = file?.functions.findIndex((each) => each.name === name) ?? -1;
    return own >= 0 && ownership.ownersOfFunction[(ownership.firstFunction[index] as number) + own]?.includes(path);
  });
}

function disagreement(context: Context, file: TestFile, claim: Claim): string | undefined {
  const [, target, name] = /^(?:\.\/)?([^#]+)#(.+)$/.exec(slashed(claim.owner.trim(), win32)) ?? [];
  // `@owner payments-team` names people, which is none of our business.
  if (!target || !name || agrees(context, file, target, name)) return undefined;
  const given = file.owner ? `${file.owner.target}#${file.owner.name}` : "it no such owner";
  return `It claims ${claim.owner}, but its path gives ${given}, and the path wins. Correct the claim, or move the test.`;
}

export function ownerMismatch(context: Context): Raised[] {
  return [...context.testFiles.values()].flatMap((file) => {
    const ofFile = (file.judged ? (file.evidence?.claims ?? []) : []).flatMap((claim): Raised[] => {
      const message = disagreement(context, file, claim);
      const place = { file: file.path, line: claim.line, subject: claim.owner };
      return message ? [{ ...place, message }] : [];
    });
    const ofTests = file.tests.flatMap((test) => {
      const message = test.evidence.claims?.map((claim) => disagreement(context, file, claim)).find(Boolean);
      return message ? [onTest(test, message)] : [];
    });
    return [...ofFile, ...ofTests];
  });
}

export const rule: Rule = {
  code: "owner-mismatch",
  rank: 80,
  level: "warn",
  waivable: true,
  configurable: true,
  title: "Claims another owner",
  seen: "Metadata claims another owner than the path gives.",
  advice: "Correct or remove the claim, or move the test.",
  explanation: [
    "A `// @owner target#func` comment or the test's metadata names another function than the path does. The path wins. A claim may give its target from the root or from its package, with or without the extension. One with no `#`, such as `@owner payments-team`, is left alone.",
  ],
  find: ownerMismatch,
};
