import type { VNode } from "preact";
import { editMark } from "./mark-dialog.tsx";
import type { Placed } from "./placing.ts";
import { useMarks } from "./store.ts";
import { MARK_WORDS, type Target } from "./subjects.ts";

export function markText({ judgment, status }: Placed): string {
  // An acceptance goes on to `--accept`, so a doubt about it is said too.
  const isSaid = status === "unchecked" ? judgment.mark === "accept" : status !== "current";
  return `${MARK_WORDS[judgment.mark]}${isSaid ? ` · ${status}` : ""}`;
}

/** Shows a thing's mark, and opens the dialog that changes it. `chosen` is one of several marks on it. */
export function MarkButton({
  target,
  worded,
  chosen,
}: {
  target: Target;
  worded?: boolean;
  chosen?: Placed;
}): VNode | null {
  const { allOn, draftOn, readOnly } = useMarks();
  const [placed, ...beside] = chosen ? [chosen] : allOn(target);
  if (readOnly && !placed) return null;
  const hasDraft = draftOn(target) !== undefined;
  const words = [placed && markText(placed), beside.length > 0 && `+${beside.length}`, hasDraft && "Draft"];
  return (
    <button
      type="button"
      class={`mark ${placed ? `set ${placed.status}` : worded || hasDraft ? "worded" : ""}`}
      disabled={readOnly}
      aria-label={placed ? undefined : `Mark this ${target.kind}${hasDraft ? ": draft" : ""}`}
      title={placed?.judgment.note || `Mark this ${target.kind}`}
      onClick={() => editMark(target, chosen)}
    >
      <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
        <path d="M4 14V2.5h8.5L10.5 6l2 3.5H4" />
      </svg>
      {words.filter(Boolean).join(" · ") || (worded && "Mark")}
    </button>
  );
}
