// What the page, the terminal and the summary say of a baseline. The browser bundles this file too.
import type { Comparison, FallenFunction, Finding } from "../model/report.ts";
import { changesShown } from "../model/telling.ts";
import { FATES, type Fate } from "../model/words.ts";
import { counted, figure, percentOf } from "./numbers.ts";
import { STATE_WORDS } from "./wording.ts";

export const FATE_WORDS: Record<Fate, { title: string; tone: string; meaning: string }> = {
  fixed: { title: "Fixed", tone: "good", meaning: "It was checked again, and the fault is gone." },
  deleted: { title: "Deleted", tone: "warn", meaning: "Its test or file was deleted or renamed." },
  excused: { title: "Excused", tone: "warn", meaning: "A waiver, the config or an exception now holds it back." },
  "still-fake": { title: "Still fake", tone: "warn", meaning: "Its test still proves nothing, under another code." },
  failing: { title: "Now failing", tone: "bad", meaning: "Its test fails, and only a passing test is judged." },
  "not-checked": { title: "Not checked", tone: "", meaning: "This run lacks the facts that raised it." },
};

/** "1 new finding, 2 fixed, 1 deleted" */
export function findingChangesText(findings: readonly Finding[], baseline: Comparison): string {
  const { fresh, gone } = changesShown(findings, baseline);
  const fates = FATES.filter((fate) => fate === "fixed" || gone(fate) > 0);
  return [
    counted(fresh, "new finding"),
    ...fates.map((fate) => `${figure(gone(fate))} ${FATE_WORDS[fate].title.toLowerCase()}`),
  ].join(", ");
}

/** Both sides of a fall, in the measure that shows it: ["100% of lines", "40.0% of lines"]. */
export function fallTexts({ before, after }: FallenFunction): [before: string, after: string] {
  const lines = (side: typeof before): string => `${percentOf(side.lines)} of lines`;
  if (after.state !== "measured") {
    return [before.lines.total > 0 ? lines(before) : "measured", STATE_WORDS[after.state].title.toLowerCase()];
  }
  if (
    after.lines.covered * before.lines.total < before.lines.covered * after.lines.total ||
    !before.branches ||
    !after.branches
  ) {
    return [lines(before), lines(after)];
  }
  const branches = ({ covered, total }: typeof before.lines): string =>
    total === 0 ? "no branches" : `${figure(covered)} of ${counted(total, "branch", "branches")}`;
  return [branches(before.branches), branches(after.branches)];
}
