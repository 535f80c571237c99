// The words for a diff's files and tests, the same with scripts on and off. The browser bundles this file too.
import type { WrittenTest } from "../model/change.ts";
import type { ChangedFile } from "../model/diff.ts";
import { counted, figure } from "./numbers.ts";
import type { Gaps } from "./shown-diff.ts";
import { withOverridesShown } from "./wording.ts";

export const ON_OLD_CODE: Record<WrittenTest["atBase"], string> = {
  red: "fails",
  green: "passes",
  "cannot-load": "cannot load",
  "not-checked": "not tried",
};

export const NO_NEW_TEST = "No new or edited test entered it.";

export function resultWords({ atBase, fails }: { atBase: WrittenTest["atBase"]; fails?: boolean }): string {
  return fails ? "fails on the new code" : `${ON_OLD_CODE[atBase]} on the old code, and passes on the new`;
}

const OMITTED_WORDS: Record<NonNullable<ChangedFile["omitted"]>, string> = {
  binary: "It is binary, so it has no lines to show.",
  large: "It is too large to show here. Read it with git diff.",
  "no-room": "The diff had reached its limit before this file. Read it with git diff.",
  link: "It is a symbolic link, which is not followed.",
  private: "Its text is not kept: it is untracked, or its name is that of a file with secrets.",
  hidden: "It is a hidden test, so nothing of its text is kept.",
};

/** `absence` says why a file has no lines to show. */
export function fileWords({ status, from, counts, hunks, omitted, lineEnds }: ChangedFile): {
  status?: string;
  counts?: string;
  absence?: string;
} {
  const statuses = {
    added: "New file",
    removed: "Deleted",
    renamed: `Renamed from ${withOverridesShown(from ?? "")}`,
    edited: undefined,
  };
  const same = {
    renamed: "Its text is the same.",
    edited: "Its lines are the same: only its mode, line endings or encoding can differ.",
    added: "It is empty.",
    removed: "It was empty.",
  };
  return {
    status: [statuses[status], lineEnds && `Line ends changed to ${lineEnds}`].filter(Boolean).join(" · ") || undefined,
    counts:
      counts && hunks.length + counts.added + counts.removed > 0
        ? `+${figure(counts.added)} −${figure(counts.removed)}`
        : undefined,
    absence: omitted ? OMITTED_WORDS[omitted] : hunks.length === 0 ? same[status] : undefined,
  };
}

export function gapWords({ unrun, untaken, survived }: Gaps): string[] {
  return [
    ...(unrun > 0 ? [`${counted(unrun, "line")} never ran`] : []),
    ...(untaken > 0 ? [`${figure(untaken)} with an untaken branch`] : []),
    ...(survived > 0 ? [`${figure(survived)} with a survivor`] : []),
  ];
}
